"""ECHO: extraction and classification of homogeneous objects (Kettig & Landgrebe, 1976)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.mapping import echo_strips
from hyperpursuit.errors import InputError
from hyperpursuit.estimators.classifiers import GaussianClassifier
from hyperpursuit.estimators.extractors import LinearProjection
from hyperpursuit.io.formats import open_scene
from hyperpursuit.kernels.constants import REJECTED


@dataclass(frozen=True)
class Echo:
    """Classify an image by fields: runs of small square cells that look like one class.

    The image is read once, from the top row down, so it may be a file. Cells that are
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

    References
    ----------
    Kettig, R. L. and Landgrebe, D. A. (1976). Classification of multispectral image data by
    extraction and classification of homogeneous objects. IEEE Trans. Geoscience Electronics 14(1).

    Examples
    --------
    >>> Echo(hp.GaussianClassifier().fit(X, y)).predict("scene.tif")[0, [0, -1]].tolist()
    [1, 2]
    """

    classifier: GaussianClassifier | Pipeline
    _: KW_ONLY
    cell_width: int = 2
    homogeneity: float = 0.02
    annexation: float = 2.0

    def __post_init__(self) -> None:
        if not isinstance(self._steps[-1], GaussianClassifier):
            raise InputError("Echo needs a GaussianClassifier, or a Pipeline that ends in one.")
        self._step()

    def predict(self, image: Any) -> np.ndarray:
        """Return the class map (rows, columns) of anything that `open_scene` takes.

        No-data pixels get the classifier's `reject_label`, as rejected ones do.
        """
        model, scene = self._steps[-1], open_scene(image)
        check_is_fitted(model)
        count = getattr(self._steps[0], "n_features_in_", scene.shape[2])
        if scene.shape[2] != count:
            raise InputError(f"The scene has {scene.shape[2]} bands, not the classifier's {count}.")
        bands = self._used_bands(count)

        def distances(pixels: np.ndarray) -> np.ndarray:
            if pixels.dtype.kind == "f" and (missing := scene.missing(pixels)) is not None:
                pixels = np.where(missing, 0, pixels)  # The scene puts NaN back in the result.
            for step in self._steps[:-1]:
                pixels = step.transform(pixels)
            return model.mahalanobis(pixels)

        strips = echo_strips(
            self._step(), model.scores_, model.threshold, scene,
            lambda window: scene.reduced(window, bands, distances),
        )  # fmt: skip
        decisions = np.vstack([strip.decisions for strip in strips])
        if model.threshold is None and decisions.min() >= 0:
            return model.classes_.take(decisions)
        return model.output_labels().take(np.maximum(decisions, REJECTED))

    def _step(self) -> EchoStep:
        return EchoStep(self.cell_width, self.homogeneity, self.annexation)

    @property
    def _steps(self) -> list[Any]:
        if not isinstance(self.classifier, Pipeline):
            return [self.classifier]
        return [step for _, step in self.classifier.steps if step not in (None, "passthrough")]

    def _used_bands(self, count: int) -> np.ndarray:
        """Our estimators ignore a band that was empty in training, so it cannot blank a pixel."""
        first = self._steps[0]
        if isinstance(first, LinearProjection):
            return np.flatnonzero(first.components_.any(axis=0))
        return getattr(first, "bands_", np.arange(count))
