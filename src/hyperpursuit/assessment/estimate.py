"""Estimate a map's accuracy, and calibrate its confidence, from its own training labels."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from hyperpursuit.assessment.accuracy import accuracy_of
from hyperpursuit.assessment.held_out import Predictions, Validator
from hyperpursuit.assessment.spacing import match_spacing
from hyperpursuit.core.calibration import Calibration, log_odds
from hyperpursuit.core.folds import N_FOLDS
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.model import Refit
from hyperpursuit.core.scene import Progress, Scene, silently

# There is no estimate if the classes but the worst have, on average, this share of their ground
# beyond the reach of validation; or if the classes that were scored have under this share of the
# map: when one is missing, and when several are.
_MOST_BEYOND, _LEAST_SCORED = 0.22, (0.25, 0.5)
# Too high is worse than too low. So the estimate is the median of the accuracy's distribution, but
# at most this much above an unlucky case: this quantile, with half of any unscored ground wrong.
_FLATTERY, _UNLUCKY = 0.1, 0.1
# Up to this many of a class's blocks can be taken for another class by chance.
_STRAY_BLOCKS = 1.5
# The posteriors on the ground count as this many blocks, beside those at the held-out labels.
_GROUND_BLOCKS = 20
# With no labels to measure it on, the confidence gets this intercept, and this part of its slope.
_CAUTIOUS = -0.5, 0.4


class Trust(NamedTuple):
    """How far a method's posteriors are believed before any label is held out.

    They count as this many `blocks` in the estimate. The calibration starts from this `slope` and
    an intercept of 0, and the two have normal priors with these `spreads`.
    """

    blocks: float
    slope: float
    spreads: tuple[float, float]


# The weights of `auto` are fitted to held-out labels. A chain's normal laws are far too sure.
_AUTO, _CHAIN = Trust(10, 1.0, (0.5, 0.25)), Trust(0, 0.2, (1.5, 0.15))


class Validation(NamedTuple):
    """`summary` holds the `accuracy`, or why there is `no_estimate`."""

    summary: dict[str, Any]
    calibration: Calibration


def validate(
    scene: Scene, training: Labels, refit: Refit, progress: Progress = silently
) -> Validation:
    """Hold out blocks of labels that lie as far from the rest as the map's pixels do."""
    trust = _AUTO if refit(None).method["name"] == "auto" else _CHAIN

    def refusal(reason: str) -> Validation:
        guess = Calibration(_CAUTIOUS[0], _CAUTIOUS[1] * trust.slope, False)
        return Validation({"no_estimate": reason}, guess)

    validator = Validator(scene, training, refit)
    spacing, shares = match_spacing(training, validator.ground), validator.shares
    lacking = spacing.one_place | (spacing.beyond > _MOST_BEYOND)
    if np.sort(spacing.beyond)[:-1].mean() > _MOST_BEYOND:
        return refusal(_too_few_places(training, lacking, shares))
    found = validator.predictions(spacing.blocks, ~spacing.one_place, progress)
    counts = np.bincount(found.truth, minlength=len(shares))
    if (scored := shares[counts > 0].sum()) < _LEAST_SCORED[int(np.sum(counts == 0) > 1)]:
        if shares[spacing.one_place].sum() < 0.5 and trust is _CHAIN:
            return refusal("the method needs all the labels of most classes. Label more of each")
        return refusal(_too_few_places(training, counts == 0, shares))
    weights = (_true_shares(found, shares) / np.maximum(counts, 1))[found.truth]
    weights = _in_blocks(weights, found.blocks)
    credit = _credit(found, weights, training, spacing.blocks)
    low, unlucky, median, high = _quantiles(found, credit, weights, trust, validator.mean_top)
    numbers = np.array(training.legend.numbers)
    accuracy = {
        "kind": "cross-validation",
        "source": f"up to {N_FOLDS} folds of the training pixels, held out as far from the rest "
        "as the map's pixels are",
        **accuracy_of(numbers[found.truth], found.decisions, training.legend),
        "overall": float(min(median, unlucky * scored + (1 - scored) / 2 + _FLATTERY)),
        # The ground of a class that was not scored could be all wrong, or all right.
        "low": float(low * scored),
        "high": float(1 - (1 - high) * scored),
        "not_held_out": numbers[counts == 0].tolist(),
    }
    return Validation({"accuracy": accuracy}, _calibration(found, credit, weights, trust))


def _true_shares(found: Predictions, mapped: np.ndarray) -> np.ndarray:
    """Return the classes' shares of the ground that would give their shares of the map, by EM.

    A class that swallows others has too much of the map, and its own labels are all right.
    """
    n_classes, decided = len(mapped), found.decisions >= 0
    confusion, parts = np.zeros((n_classes, n_classes)), 1 / np.bincount(found.blocks)[found.blocks]
    np.add.at(confusion, (found.truth[decided], found.decisions[decided]), parts[decided])
    own = np.eye(n_classes)
    confusion = (confusion - _STRAY_BLOCKS * (1 - own)).clip(0) + 1e-9 * own
    confusion /= confusion.sum(axis=1, keepdims=True)
    shares = np.ones(n_classes)  # Classes that the map cannot tell apart stay equal.
    for _ in range(50):
        shares *= confusion @ (mapped / (shares @ confusion))
    return shares


def _in_blocks(weights: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """Scale weights to sum to Kish's effective sample size, with each block as one sample."""
    return weights * weights.sum() / np.sum(np.bincount(blocks, weights) ** 2)


def _credit(
    found: Predictions, weights: np.ndarray, training: Labels, blocks: np.ndarray
) -> np.ndarray:
    """Return 1 for each right label, and for a wrong one the chance that all the labels mend it.

    A fold learns from a part of each class's blocks. Errors are taken to fall as that part to the
    power of the skill, which is 0 for a map that is no better than chance and 1 for a perfect one.
    """
    right, chance = found.decisions == found.truth, 1 / len(training.counts)
    skill = max(np.average(right, weights=weights) - chance, 0) / (1 - chance)
    n_blocks = np.bincount(training.class_index[np.unique(blocks, return_index=True)[1]])
    return np.where(right, 1, 1 - (1 - 1 / n_blocks.clip(2, N_FOLDS)[found.truth]) ** skill)


def _quantiles(
    found: Predictions, credit: np.ndarray, weights: np.ndarray, trust: Trust, on_ground: float
) -> list[float]:
    """Return the low end, the unlucky case, the median and the high end of Jeffreys's beta law.

    Whether a few labels are right is noisy. So the mean starts from the mean top posterior, and
    moves by as much as that proves wrong at the labels. The posteriors do not narrow the interval.
    """
    size = weights.sum()
    mean = weights @ credit / size
    if trust.blocks:
        at_labels = weights @ np.where(found.decisions >= 0, found.tops, 0) / size
        blend = (size * at_labels + _GROUND_BLOCKS * on_ground) / (size + _GROUND_BLOCKS)
        # Labels that are harder than the ground, as those of `suggest` are, do not stand for it.
        start = max(blend, on_ground)
        mean = np.clip(start + (mean - at_labels) * size / (size + trust.blocks), 0, 1)
    shape = mean * size + 0.5, (1 - mean) * size + 0.5
    *lower, high = special.betaincinv(*shape, [0.025, _UNLUCKY, 0.5, 0.975]).tolist()
    return [*lower, 1.0 if credit.min() == 1 else high]


def _calibration(
    found: Predictions, credit: np.ndarray, weights: np.ndarray, trust: Trust
) -> Calibration:
    """Return the likeliest line, by logistic regression with the prior of `trust`."""
    from scipy import optimize  # Slow to import.

    design = np.column_stack([np.ones(len(weights)), log_odds(found.tops)])
    start = np.array([0, trust.slope])
    weights = weights * (found.decisions >= 0)

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        odds, pull = design @ line, (line - start) / np.square(trust.spreads)
        return (
            weights @ (np.logaddexp(0, odds) - credit * odds) + pull @ (line - start) / 2,
            (weights * (special.expit(odds) - credit)) @ design + pull,
        )

    # A slope above 0 keeps the order of the pixels.
    line = optimize.minimize(loss, start, jac=True, bounds=[(None, None), (0.02, None)]).x
    intercept, slope = line.round(3).tolist()
    return Calibration(intercept, slope, True)


def _too_few_places(training: Labels, lacking: np.ndarray, shares: np.ndarray) -> str:
    """Name the classes that need labels elsewhere, those with the most ground first."""
    titles = [training.legend.short_titles[i] for i in np.argsort(-shares) if lacking[i]]
    more = f" and {len(titles) - 8} more" * (len(titles) > 8)
    return (
        "the labels lie in too few separate places to hold some out as far away as the map's "
        f"pixels are. Label other, distant places of class {', '.join(titles[:8])}{more}"
    )
