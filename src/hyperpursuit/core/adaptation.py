"""Correct another date or flight line to a model's scene, without labels.

The other scene is taken to hold the covers of the model's `Reference`, in any proportions, seen
through another atmosphere and calibration:

    x = gain · (z + shift · z′ + blur · z″) + haze,

where z is a spectrum of the model's scene and the primes are differences along the bands. EM
assigns the corrected pixels to the mixture's components, and a Gauss–Newton step brings each
component's mean back to its place. Only means are matched, so neither the mix of covers nor the
noise level is mistaken for a change. Each kind of change has a prior whose width is fitted too
(MacKay's evidence rule), so the kinds that the scene does not call for stay at zero.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from hyperpursuit.core.reference import DEGREES, MOST_AXES, Reference, assign

_GAIN, _HAZE, _SHIFT, _BLUR = range(4)
# With fewer bands, neighbours are too far apart for a shift or a smooth curve to mean anything.
_HYPERSPECTRAL = 20
_MOST_PIXELS = 2000
_FIRST_GAINS = (1.0, 0.7, 0.84, 1.19, 1.41)
# The least mean square by which a component's mean differs between places, with no change at all:
# on the leading axes, and on the others, which hold mostly noise.
_LEAST_MISFITS = (0.05, 0.005)


class Change(NamedTuple):
    """Each band's gain, haze and shift, and the matrix that undoes them once the haze is gone."""

    gain: np.ndarray
    haze: np.ndarray
    shift: np.ndarray
    inverse: np.ndarray

    def undone(self, spectra: np.ndarray) -> np.ndarray:
        return (spectra - self.haze) @ self.inverse.T


def fit_change(
    reference: Reference, bands: np.ndarray, spectra: np.ndarray, by_band: bool = True
) -> tuple[Change, float]:
    """Return the likeliest change, and by how much undoing it raises a pixel's log density.

    Without `by_band`, the change is smooth over the bands.
    """
    level = float(abs(reference.spectra).mean())
    spectra = spectra[:: len(spectra) // _MOST_PIXELS + 1]
    ratio = np.median(abs(spectra).mean(axis=1)) / level
    smooth = _Family(bands, level, by_band=False)
    fits = [_Fit(reference, smooth, spectra, np.log([gain])) for gain in (*_FIRST_GAINS, ratio)]
    unchanged = fits[0].score
    best = max((fit.improved(5, fit_priors=False) for fit in fits), key=lambda fit: fit.score)
    best = _Fit(reference, _Family(bands, level, by_band), spectra, best.parameters)
    return best.improved(15, fit_priors=True).change, best.score - unchanged


class _Family:
    """The changes that can be corrected, as curves over the bands, one for each parameter."""

    def __init__(self, bands: np.ndarray, level: float, by_band: bool) -> None:
        count, t = len(bands), (bands - bands[0]) / max(bands[-1] - bands[0], 1)
        # Each kind of change: the term that it enters, its curves, and their prior deviation.
        kinds = [
            (_GAIN, np.array([t**0]), 0.3),
            (_GAIN, np.array([2 * t - 1, 2 * (2 * t - 1) ** 2 - 1]), 0.1),
            (_HAZE, level * np.exp(-np.outer([0, 3, 10], t)), 0.1),
        ]
        if count >= _HYPERSPECTRAL:
            kinds += [(_SHIFT, np.array([t**0, 2 * t - 1]), 0.2), (_BLUR, np.array([t**0]), 0.1)]
        if by_band:
            knots = np.linspace(0, count - 1, min(count, MOST_AXES))
            hats = [np.interp(np.arange(count), knots, row) for row in np.eye(len(knots))]
            waves = np.cos(np.pi * np.arange(1, 11)[:, None] * t)
            kinds += [
                (_GAIN, np.array(hats), 0.03),
                *[(_GAIN, waves, 0.03)] * (count >= _HYPERSPECTRAL),
            ]
        terms, curves, deviations = zip(*kinds, strict=True)
        self.curves, self.variances = np.vstack(curves), np.square(deviations)
        self.kinds = np.repeat(np.arange(len(kinds)), [len(each) for each in curves])
        self.terms = np.take(terms, self.kinds)
        # Differences do not reach across dropped bands.
        joined = np.diff(bands) == 1
        after = np.diag(1.0 * joined, 1) + np.diag(np.append(~joined, True))
        before = np.diag(1.0 * joined, -1) + np.diag(np.append(True, ~joined))
        self._slope, self._bend = (after - before) / 2, after + before - 2 * np.eye(count)

    def change(self, parameters: np.ndarray) -> Change:
        log_gain, haze, shift, blur = np.eye(4)[self.terms].T * parameters @ self.curves
        # These limits keep the mixing of neighbours invertible.
        gain, shift, blur = (
            np.exp(log_gain.clip(-3, 3)),
            shift.clip(-0.6, 0.6),
            blur.clip(-0.3, 0.22),
        )
        mixing = np.eye(len(gain)) + shift[:, None] * self._slope + blur[:, None] * self._bend
        diagonals = [
            np.append(0, mixing.diagonal(1)),
            mixing.diagonal(),
            np.append(mixing.diagonal(-1), 0),
        ]
        return Change(gain, haze, shift, linalg.solve_banded((1, 1), diagonals, np.diag(1 / gain)))

    def derivatives(self, change: Change, z: np.ndarray) -> np.ndarray:
        """Return how each spectrum's x moves with each parameter: (spectra, bands, parameters)."""
        terms = z, np.ones_like(z), z @ self._slope.T, z @ self._bend.T
        effects = np.stack([term * change.gain for term in terms], axis=2)
        effects[..., _HAZE] = 1
        return effects[..., self.terms] * self.curves.T


class _Fit:
    """One run of EM. Its `score` is the pixels' mean log density."""

    def __init__(
        self, reference: Reference, family: _Family, spectra: np.ndarray, first: np.ndarray
    ) -> None:
        self._reference, self._family, self._spectra = reference, family, spectra
        self.parameters = np.pad(first, (0, len(family.curves) - len(first)))
        self._variances = family.variances
        self._priors = np.full(len(reference.means), 1 / len(reference.means))
        self._expect()

    def improved(self, rounds: int, fit_priors: bool) -> "_Fit":
        for done in range(rounds):
            before = self.score
            self._maximise(fit_priors)
            self._expect()
            if done > 1 and abs(self.score - before) < 0.002:
                break
        return self

    def _expect(self) -> None:
        reference, n = self._reference, self._reference.n_leading
        self.change = change = self._family.change(self.parameters)
        # The correction is folded into the leading axes, which are all that each pixel needs.
        axes = reference.axes[:n] @ change.inverse
        leading = (
            self._spectra @ axes.T - axes @ change.haze - reference.axes[:n] @ reference.centre
        )
        found = assign(leading, reference.means[:, :n], reference.whiteners, self._priors)
        self._priors, self._counts = found.shares.mean(axis=1) + 1e-4, found.weights.sum(axis=1)
        means = (change.undone(found.means(self._spectra)) - reference.centre) @ reference.axes.T
        self._misfits = self._whitened((means - reference.means)[..., None])[..., 0]
        rest = np.sum(self._misfits[:, n:] ** 2, axis=1) * self._counts / (self._counts + 20)
        size = DEGREES + len(reference.axes) - n
        density = found.log_densities.mean() - self._priors @ np.log1p(rest / size) * size / 2
        self.score = float(density - n * np.log(change.gain).mean())

    def _maximise(self, fit_priors: bool) -> None:
        family, reference, kinds = self._family, self._reference, self._family.kinds
        # Taken at the reference's spectra. At the scene's own, a blur could hide any misfit.
        derivatives = family.derivatives(self.change, reference.spectra)
        jacobian = self._whitened(reference.axes @ self.change.inverse @ derivatives)
        roots = np.sqrt(self._precisions())
        rows = (jacobian * roots[..., None]).reshape(-1, len(kinds))
        information = rows.T @ rows
        target = rows.T @ (self._misfits * roots).ravel() + information @ self.parameters
        for _ in range(3 if fit_priors else 1):
            widths = np.sqrt(self._variances[kinds])
            posterior = np.linalg.inv(information * np.outer(widths, widths) + np.eye(len(kinds)))
            self.parameters = widths * (posterior @ (widths * target))
            if fit_priors:
                determined = np.maximum(np.bincount(kinds, 1 - posterior.diagonal()), 1e-9)
                squares = np.bincount(kinds, self.parameters**2)
                self._variances = np.clip(squares / determined, 1e-10, 4 * family.variances)

    def _precisions(self) -> np.ndarray:
        """Return how far to trust each component's misfit on each axis."""
        precisions, n = np.empty_like(self._misfits), self._reference.n_leading
        for part, least in zip((slice(n), slice(n, None)), _LEAST_MISFITS, strict=True):
            if self._misfits[:, part].size:
                squares = np.mean(self._misfits[:, part] ** 2, axis=1)
                usual = (squares @ self._counts - len(squares)) / self._counts.sum()
                expected = max(least, usual) + 1 / self._counts
                # A component that has caught a new cover fits far worse than the rest.
                precisions[:, part] = (2 / (expected + np.maximum(squares, expected)))[:, None]
        # So does an axis along which the fields of this ground differ from the model's.
        by_axis = self._counts @ (self._misfits**2 * precisions) / self._counts.sum()
        return precisions / np.maximum(by_axis, 1)

    def _whitened(self, values: np.ndarray) -> np.ndarray:
        n = self._reference.n_leading
        values[:, :n] = self._reference.whiteners @ values[:, :n]
        return values
