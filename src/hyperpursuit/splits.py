"""Choose training and test pixels from a label map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from hyperpursuit.errors import InputError


class LabelledCube(NamedTuple):
    """A cube (rows, columns, bands) and its labels (rows, columns), 0 meaning unlabelled."""

    cube: np.ndarray
    labels: np.ndarray

    def samples(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the spectra and labels at flat pixel positions."""
        where = np.unravel_index(positions, self.labels.shape)
        return self.cube[where], self.labels[where]


class ClassPlan(NamedTuple):
    """How many pixels one class gives.

    `test` may be None, for all the pixels that are left, if any. `patches` defaults to 4, or to 1
    for a class of under 100 pixels. `test_fields` are boxes (top, bottom, left, right), counted
    from 1 and inclusive.
    """

    label: int
    train: int
    test: int | None
    patches: int | None = None
    test_fields: Sequence[Sequence[int]] = ()


class Split(NamedTuple):
    """Sorted flat positions of the training and the test pixels."""

    train: np.ndarray
    test: np.ndarray


def random_split(labels: np.ndarray, plans: Sequence[ClassPlan], rng: np.random.Generator) -> Split:
    """Draw training and test pixels at random, without overlap. This flatters every method.

    Parameters
    ----------
    labels : ndarray of shape (rows, columns)
    plans : sequence of ClassPlan
    rng : numpy.random.Generator

    Returns
    -------
    Split

    Examples
    --------
    >>> plans = [ClassPlan(1, train=4, test=None, patches=1), ClassPlan(2, 4, None, 1)]
    >>> len(random_split(labels, plans, np.random.default_rng(0)).train)
    8
    """
    train, test = [], []
    for plan in plans:
        pixels = rng.permutation(np.flatnonzero(labels == plan.label))
        _require(plan, len(pixels), "labelled pixels")
        train.append(pixels[: plan.train])
        test.append(pixels[plan.train :][: plan.test])
    return _join(plans, train, test)


def field_split(
    labels: np.ndarray,
    plans: Sequence[ClassPlan],
    rng: np.random.Generator,
    guard: int = 2,
    within: bool = False,
) -> Split:
    """Train on compact patches, and test over `guard` rows or columns from any of them.

    A class with `test_fields` is tested on the whole of those and trained elsewhere, unless
    it has no other pixels; with `within`, it trains inside them. Any other class is tested on up
    to `test` pixels drawn at random. Training and test pixels can still share a field.

    Parameters
    ----------
    labels : ndarray of shape (rows, columns)
    plans : sequence of ClassPlan
    rng : numpy.random.Generator
    guard : int
        The width of the buffer around the training pixels.
    within : bool
        Whether a class with `test_fields` trains inside them.

    Returns
    -------
    Split

    Examples
    --------
    >>> plans = [ClassPlan(1, train=4, test=None, patches=1), ClassPlan(2, 4, None, 1)]
    >>> len(field_split(labels, plans, np.random.default_rng(0)).train)
    8
    """
    train, pools = [], []
    for plan in plans:
        members = labels == plan.label
        reserved = _fields_in_boxes(members, plan)
        wanted = reserved if within else members & ~reserved
        count = plan.patches or (4 if members.sum() >= 100 else 1)
        train.append(_patches(wanted if wanted.any() else members, plan, count, rng))
        pools.append(reserved if plan.test_fields else members)
    trained = np.zeros(labels.shape, bool)
    trained.flat[np.concatenate(train)] = True
    clear = ~ndimage.maximum_filter(trained, size=2 * guard + 1, mode="constant")
    test = [
        rng.permutation(np.flatnonzero(pool & clear))[: None if plan.test_fields else plan.test]
        for plan, pool in zip(plans, pools, strict=True)
    ]
    return _join(plans, train, test)


def _patches(
    available: np.ndarray, plan: ClassPlan, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Take, for each patch, the unused pixels nearest a random one of them."""
    pixels = np.flatnonzero(available)
    _require(plan, len(pixels), "pixels to train on")
    taken = []
    for size in filter(None, map(len, np.array_split(np.arange(plan.train), count))):
        rows, columns = np.divmod(pixels, available.shape[1])
        centre = rng.integers(len(pixels))
        squares = (rows - rows[centre]) ** 2 + (columns - columns[centre]) ** 2
        nearest = np.argsort(squares, kind="stable")[:size]
        taken.append(pixels[nearest])
        pixels = np.delete(pixels, nearest)
    return np.concatenate(taken)


def _fields_in_boxes(members: np.ndarray, plan: ClassPlan) -> np.ndarray:
    """Return the largest connected region of the class inside each box."""
    fields = np.zeros_like(members)
    for top, bottom, left, right in plan.test_fields:
        box = np.s_[top - 1 : bottom, left - 1 : right]
        regions, count = ndimage.label(members[box])
        if count == 0:
            raise InputError(
                f"Class {plan.label} has no pixel in its test field {[top, bottom, left, right]}. "
                "Give the box as top, bottom, left, right, counted from 1."
            )
        fields[box] |= regions == 1 + np.bincount(regions.ravel())[1:].argmax()
    return fields


def _require(plan: ClassPlan, available: int, what: str) -> None:
    if available < plan.train:
        raise InputError(
            f"Class {plan.label} has {available} {what}, but {plan.train} are asked for. "
            "Lower its training count."
        )


def _join(plans: Sequence[ClassPlan], train: list[np.ndarray], test: list[np.ndarray]) -> Split:
    for plan, pixels in zip(plans, test, strict=True):
        if len(pixels) == 0 and (plan.test or not any(map(len, test))):
            raise InputError(
                f"Class {plan.label} has no test pixel left after {plan.train} for training. "
                "Lower its training count or its number of patches."
            )
    return Split(np.sort(np.concatenate(train)), np.sort(np.concatenate(test)))
