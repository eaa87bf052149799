"""What a model keeps of its scene's spectra, so that another scene can be compared with them."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from hyperpursuit.core.matrices import half_log_det, inverse_factor
from hyperpursuit.core.scores import student_t

MOST_AXES = 256
DEGREES = 5.0
_COMPONENTS, _LEADING, _ROUNDS = 24, 10, 8
_MOST_LABELLED = 600


class Reference(NamedTuple):
    """A Student t mixture on the axes (x − `centre`)·`axes`ᵀ.

    Its components have the mean `spectra`, and `means` on the axes. On the leading axes, which
    hold the covers, each has its own whitener. On the rest, all have unit variance.
    """

    centre: np.ndarray
    axes: np.ndarray
    spectra: np.ndarray
    means: np.ndarray
    whiteners: np.ndarray
    sample_mean: np.ndarray  # Tells the scene itself from any other.

    @property
    def n_leading(self) -> int:
        return self.whiteners.shape[1]

    def misfits(self, spectra: np.ndarray) -> tuple[float, float]:
        """Return the mean square from the nearest component: on the leading axes, and on all.

        Both are the pixels' lower quartile, as the others may be new covers. On the reference's
        own scene they are under 1.
        """
        values, n = (spectra - self.centre) @ self.axes.T, self.n_leading
        rest, places = values[:, n:], self.means[:, n:]
        squares = np.sum(rest**2, axis=1) - 2 * places @ rest.T + np.sum(places**2, axis=1)[:, None]
        leading = _distances(values[:, :n], self.means[:, :n], self.whiteners)
        nearest = leading.min(axis=0) / n, (leading + squares).min(axis=0) / len(self.axes)
        return tuple(np.quantile(nearest, 0.25, axis=1))


class Assignment(NamedTuple):
    """Each component's `shares` of each pixel, those lowered for outliers, and the log density."""

    shares: np.ndarray
    weights: np.ndarray
    log_densities: np.ndarray

    def means(self, values: np.ndarray) -> np.ndarray:
        return self.weights @ values / self.weights.sum(axis=1, keepdims=True)


def assign(
    leading: np.ndarray, means: np.ndarray, whiteners: np.ndarray, priors: np.ndarray
) -> Assignment:
    """The E step."""
    form, distances = student_t(leading.shape[1], DEGREES), _distances(leading, means, whiteners)
    logs = form.log_profile(distances / DEGREES)
    logs += (np.log(priors) - half_log_det(whiteners))[:, None]
    top = logs.max(axis=0)
    shares = np.exp(np.maximum(logs - top, -50))
    total = shares.sum(axis=0)
    shares /= total
    return Assignment(shares, shares * 2 * form.m / (DEGREES + distances), top + np.log(total))


def fit_reference(sample: np.ndarray, labelled: np.ndarray) -> Reference:
    """Fit the mixture by EM, on the principal axes of the standardised bands.

    A sample of the scene could miss a rare class, so some `labelled` spectra join it.
    """
    sample = usable(sample)
    sample_mean = sample.sum(axis=0) / max(len(sample), 1)
    spectra = np.vstack([sample, labelled[:: len(labelled) // _MOST_LABELLED + 1]])
    centre, scales = spectra.mean(axis=0), spectra.std(axis=0)
    scales[scales == 0] = np.inf
    standard = (spectra - centre) / scales
    variances, vectors = linalg.eigh(standard.T @ standard / len(spectra), driver="evd")
    kept = np.argsort(-variances)[: np.clip(len(spectra) // 8, 1, MOST_AXES)]
    deviations = np.sqrt(np.maximum(variances[kept], 1e-5))
    axes = vectors[:, kept].T / deviations[:, None] / scales
    leading = (spectra - centre) @ axes[:_LEADING].T
    n, cells = leading.shape[1], _cells(leading * np.sqrt(deviations[:_LEADING]))
    shares = np.eye(cells.max() + 1)[cells].T
    found = Assignment(shares, shares, cells)
    for _ in range(_ROUNDS):
        means = found.means(leading)
        centred = leading - means[:, None]
        scatters = (centred * found.weights[..., None]).swapaxes(1, 2) @ centred
        # As if each component had n more pixels, of the pooled scatter.
        scatters += n * (scatters.sum(axis=0) / len(leading) + 1e-4 * np.eye(n))
        factors = np.linalg.cholesky(scatters / (found.shares.sum(axis=1) + n)[:, None, None])
        whiteners = np.array([inverse_factor(factor) for factor in factors])
        found = assign(leading, means, whiteners, found.shares.mean(axis=1))
    typical = found.means(spectra)
    return Reference(centre, axes, typical, (typical - centre) @ axes.T, whiteners, sample_mean)


def usable(sample: np.ndarray) -> np.ndarray:
    """Leave out the spectra that lack a band, or hold only zeros."""
    return sample[abs(sample).sum(axis=1) > 0]


def _cells(values: np.ndarray) -> np.ndarray:
    """Cut the widest cell in two, again and again. This starts EM without drawing anything."""
    cells, spreads = np.zeros(len(values), int), np.zeros((_COMPONENTS, values.shape[1]))
    spreads[0] = values.var(axis=0)
    for new in range(1, min(_COMPONENTS, len(values) // (4 * values.shape[1]))):
        cell, axis = np.unravel_index(spreads.argmax(), spreads.shape)
        if spreads[cell, axis] < 1e-9:
            break
        cells[(cells == cell) & (values[:, axis] > values[cells == cell, axis].mean())] = new
        for part in (int(cell), new):
            spreads[part] = values[cells == part].var(axis=0) * np.mean(cells == part) ** 0.5
    return cells


def _distances(values: np.ndarray, means: np.ndarray, whiteners: np.ndarray) -> np.ndarray:
    whitened = (whiteners.reshape(-1, values.shape[1]) @ values.T).reshape(*means.shape, -1)
    whitened -= whiteners @ means[..., None]
    return np.einsum("kdn,kdn->kn", whitened, whitened)
