"""A stratified random sample of a map, and the accuracies and areas that it gives.

The estimators and their variances are those of Olofsson et al. (2014), "Good practices for
estimating area and assessing accuracy of land change", with the map's classes as the strata.
"""

from typing import NamedTuple

import numpy as np

_Z = 1.96
# A stratum with fewer points has too rough a variance. Rare classes get this many where they can.
_ENOUGH = 50


class Interval(NamedTuple):
    """An estimate and its 95% interval. All are NaN where it is undefined."""

    value: float
    low: float
    high: float


class Assessment(NamedTuple):
    """The overall accuracy, and the rest by class. `matrix` is area by mapped and true class."""

    overall: Interval
    areas: list[Interval]
    users: list[Interval]
    producers: list[Interval]
    matrix: np.ndarray


def allocate(pixels: np.ndarray, count: int) -> np.ndarray:
    """Share points among strata by their sizes, but give each a minimum, or all its pixels.

    The minimum is half of an equal share, from 2 to 50. `count` must allow 2 a stratum.
    """
    shares = np.minimum(pixels, np.clip(count // (2 * len(pixels)), 2, _ENOUGH))
    free = np.ones(len(pixels), bool)
    while True:
        quota = (count - shares[~free].sum()) * (pixels / pixels[free].sum())
        if not (short := free & (quota < shares)).any():
            break
        free &= ~short
        if not free.any():
            return shares
    shares[free] = quota[free]
    # The largest remainders take what rounding down has left.
    order = np.argsort(np.where(free, shares - quota, np.inf), kind="stable")
    shares[order[: count - shares.sum()]] += 1
    return shares


def estimate(
    mapped: np.ndarray, true: np.ndarray, sizes: np.ndarray, pixels: np.ndarray, areas: np.ndarray
) -> Assessment:
    """Estimate from points that were drawn at random within each mapped class.

    `mapped` and `true` are the points' classes, as indices, and `sizes` their pixels' areas.
    `pixels` and `areas` are each class's totals on the map. A class with no point is taken as
    mapped rightly, and every interval leaves room for that to be wrong.
    """
    k = len(areas)
    cells = mapped * k + true
    counts = np.bincount(mapped, minlength=k)
    weights = sizes / sizes.max()
    sums, squares = (np.bincount(cells, w, k * k).reshape(k, k) for w in (weights, weights**2))
    sums += np.diag(counts == 0)
    totals = sums.sum(axis=1, keepdims=True)
    shares, squares = sums / totals, squares / totals**2
    # With equal pixels this is the paper's p(1 − p)/(n − 1).
    others = squares.sum(axis=1, keepdims=True) - squares
    variances = squares * (1 - shares) ** 2 + others * shares**2
    sampled = counts < pixels  # A stratum whose every pixel was visited is known exactly.
    variances *= (sampled * areas**2 * counts / np.maximum(counts - 1, 1))[:, None]
    matrix, total = sums * areas[:, None] / totals, areas.sum()
    step = sampled * areas / np.maximum(counts, 1)  # The area for which one point stands.

    def margin(variance: float, steps: np.ndarray, seen: float) -> float:
        """Return 1.96 standard errors, or more where the sample saw few points of one kind.

        A standard error is 0 where it saw none. So leave room for two more points, and for three
        in all (the rule of three). `steps` is what one point of each stratum would change.
        """
        rough = steps[counts < _ENOUGH].max(initial=0)
        usual = np.hypot(_Z * np.sqrt(variance), 2 * rough)
        return float(max(usual, 2 * steps.max(), 3 * steps.max() - seen))

    def share(value: float, variance: float, down: np.ndarray, up: np.ndarray) -> Interval:
        value = min(float(value), 1.0)
        low, high = value - margin(variance, down, 1 - value), value + margin(variance, up, value)
        return Interval(value, max(low, 0.0), min(high, 1.0))

    right = np.trace(matrix) / total
    overall = share(right, np.trace(variances) / total**2, step / total, step / total)
    result, undefined = Assessment(overall, [], [], [], matrix), Interval(np.nan, np.nan, np.nan)
    for j in range(k):
        inside = step * (np.arange(k) == j)
        outside = step - inside
        # The class can shrink where it fills most of a stratum, and grow where it does not.
        mostly = step * (shares[:, j] > 0.5)
        area, hit, variance = float(matrix[:, j].sum()), matrix[j, j], variances[:, j].sum()
        low = area - margin(variance, np.maximum(inside, mostly), areas[j] - hit)
        high = area + margin(variance, np.maximum(outside, step - mostly), area - hit)
        visited = sizes[true == j].sum()
        result.areas.append(Interval(area, float(min(max(low, visited), area)), min(high, total)))
        users = producers = undefined
        if counts[j]:
            steps = inside / areas[j]
            value, low, high = share(shares[j, j], variances[j, j] / areas[j] ** 2, steps, steps)
            # One stratum's errors are a plain binomial count, whose upper tail is longer still.
            least = 4 * sampled[j] / (counts[j] + 2)
            users = Interval(value, max(min(low, value - least), 0.0), high)
        if area:
            found = hit / area
            spread = (1 - found) ** 2 * variances[j, j] + found**2 * (variance - variances[j, j])
            down = found * outside / (area + 3 * outside)
            up = np.where(inside, (1 - found) * inside, found * mostly) / (area + 2 * inside)
            producers = share(found, spread / area**2, down, up)
        result.users.append(users)
        result.producers.append(producers)
    return result
