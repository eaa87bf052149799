"""A fitted method: features, then class scores, then perhaps a spatial step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hyperpursuit.auto.spatial import Neighbourhood, mixed_posteriors
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.scores import ClassScores
from hyperpursuit.kernels.mahalanobis import Projector


@dataclass(frozen=True)
class Model:
    """Everything that maps a scene. It holds no pixel's position.

    The features are `components`·(x[bands] − `centre`). The posteriors are the mean over
    `mixture`, with the scores divided by `temperature`.
    """

    bands: np.ndarray
    centre: np.ndarray
    components: np.ndarray
    mixture: tuple[ClassScores, ...]
    temperature: float = 1.0
    threshold: float | None = None
    spatial: EchoStep | Neighbourhood | None = None

    @cached_property
    def features(self) -> Projector:
        """The function from pixels, in all the scene's bands, to features."""
        return Projector(self.components, self.bands, self.centre)

    def features_of(self, spectra: np.ndarray) -> np.ndarray:
        """Return the features of spectra that hold only `bands`."""
        return Projector(self.components, centre=self.centre)(spectra)

    def posteriors(self, features: np.ndarray) -> np.ndarray:
        """Return each pixel's own posteriors, of shape (pixels, classes)."""
        with np.errstate(invalid="ignore"):  # No-data pixels, which the caller fills in.
            return mixed_posteriors(features.T, self.mixture, self.temperature).T

    def decide(self, features: np.ndarray) -> np.ndarray:
        """Return each pixel's own decision."""
        if len(self.mixture) == 1:
            return self.mixture[0].classify(features, self.threshold)
        return self.posteriors(features).argmax(axis=1).astype(np.int16)

    @property
    def n_classes(self) -> int:
        return len(self.mixture[0].means)
