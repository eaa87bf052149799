"""ECHO: extraction and classification of homogeneous objects (Kettig & Landgrebe, 1976)."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from hyperpursuit.classifier import REJECTED, GaussianClassifier
from hyperpursuit.echo_fields import NO_FIELD, Fields

# Rows are scored a strip at a time: enough to hide the cost of a call, little enough to cache.
_STRIP_PIXELS = 32_768


@dataclass(frozen=True)
class Echo:
    """Classify an image by fields: runs of small square cells that look like one class.

    The image is read once, from the top row down, so it may be a memory map. Cells that are
    not homogeneous, and leftover rows and columns, are classified pixel by pixel. If the
    classifier has a threshold, a field's cells are tested against it one by one.

    Parameters
    ----------
    classifier : GaussianClassifier, or Pipeline that ends in one
        Already fitted.
    cell_width : int, default=2
    homogeneity : float in [0, 1), default=0.02
        The share of truly normal cells that fail the test of homogeneity.
    annexation : float, default=2
        A cell of n pixels may join a field if their likelihood ratio exceeds
        10^(−annexation·n). Larger values make larger fields.
    """

    classifier: GaussianClassifier | Pipeline
    _: KW_ONLY
    cell_width: int = 2
    homogeneity: float = 0.02
    annexation: float = 2.0

    def __post_init__(self) -> None:
        if not isinstance(self._gaussian, GaussianClassifier):
            raise TypeError("Echo needs a GaussianClassifier, or a Pipeline that ends in one.")
        if not isinstance(self.cell_width, Integral) or self.cell_width < 1:
            raise ValueError(f"cell_width must be a positive integer, not {self.cell_width!r}.")
        if not (0 <= self.homogeneity < 1 and self.annexation >= 0):
            raise ValueError("homogeneity must lie in [0, 1), and annexation must not be negative.")

    def predict(self, image: ArrayLike) -> np.ndarray:
        """Return the class map (rows, columns) of an image (rows, columns, bands)."""
        model, cube, width = self._gaussian, np.asarray(image), self.cell_width
        check_is_fitted(model)
        if cube.ndim != 3 or cube.size == 0:
            raise ValueError(
                f"The image must have the shape (rows, columns, bands), not {cube.shape}."
            )
        rows, columns, n_bands = cube.shape
        across, n_classes = columns // width, len(model.classes_)
        fields = Fields((rows // width, across), n_classes, self.annexation * width**2 * np.log(10))
        homogeneous_below = model.distance_limit(self.homogeneity, width**2)
        rejected_above = model.distance_limit(model.threshold, width**2)
        decisions = np.empty((rows, columns), np.int16)
        step = width * max(1, _STRIP_PIXELS // (width * columns))
        for top in range(0, rows, step):
            distances = self._distances(cube[top : top + step].reshape(-1, n_bands))
            decisions[top : top + step] = model.decide(distances).reshape(-1, columns)
            strip = distances.reshape(-1, columns, n_classes)
            down = len(strip) // width
            cells = strip[: down * width, : across * width]
            sums = np.einsum("aibjc->abc", cells.reshape(down, width, across, width, n_classes))
            scores = width**2 * model.log_scores(sums / width**2)
            fields.grow(top // width, scores, sums < homogeneous_below, sums > rejected_above)
        by_field = fields.classes(REJECTED).repeat(width, axis=0).repeat(width, axis=1)
        covered = decisions[: len(by_field), : across * width]
        np.copyto(covered, by_field, where=by_field != NO_FIELD)
        return model.output_labels()[decisions]

    @property
    def _gaussian(self) -> GaussianClassifier:
        return self.classifier[-1] if isinstance(self.classifier, Pipeline) else self.classifier

    def _distances(self, pixels: np.ndarray) -> np.ndarray:
        if isinstance(self.classifier, Pipeline) and len(self.classifier) > 1:
            pixels = self.classifier[:-1].transform(pixels)
        return self._gaussian.mahalanobis(pixels)
