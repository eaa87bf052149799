"""ECHO: extraction and classification of homogeneous objects (Kettig & Landgrebe, 1976)."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from hyperpursuit.core.echo import EchoStep
from hyperpursuit.errors import InputError
from hyperpursuit.estimators.classifiers import GaussianClassifier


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
        self._step()

    def predict(self, image: ArrayLike) -> np.ndarray:
        """Return the class map (rows, columns) of an image (rows, columns, bands)."""
        model, cube = self._gaussian, np.asarray(image)
        check_is_fitted(model)
        if cube.ndim != 3 or cube.size == 0:
            raise InputError(
                f"The image must have the shape (rows, columns, bands), not {cube.shape}."
            )
        decisions = self._step().classify(cube, self._distances, model.scores_, model.threshold)
        return model.labels_of(decisions)

    def _step(self) -> EchoStep:
        return EchoStep(self.cell_width, self.homogeneity, self.annexation)

    @property
    def _gaussian(self) -> GaussianClassifier:
        return self.classifier[-1] if isinstance(self.classifier, Pipeline) else self.classifier

    def _distances(self, pixels: np.ndarray) -> np.ndarray:
        if isinstance(self.classifier, Pipeline) and len(self.classifier) > 1:
            pixels = self.classifier[:-1].transform(pixels)
        return self._gaussian.mahalanobis(pixels)
