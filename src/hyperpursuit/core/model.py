"""A fitted method: features, then class scores, then perhaps a spatial step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from hyperpursuit.core.calibration import Calibration
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.legend import Legend
from hyperpursuit.core.metadata import SceneMetadata, metadata_of, sample_of
from hyperpursuit.core.reference import Reference, fit_reference
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.core.scores import ClassScores, mixed_posteriors
from hyperpursuit.kernels.mahalanobis import Projector
from hyperpursuit.kernels.threads import one_blas_thread


class Posteriors(NamedTuple):
    """Planes (classes, rows, columns), NaN where there is no data.

    Only `auto` has the rest: which pixels are unlike every class, the score of that if it was asked
    for, and planes of the features, smoothed if the model uses neighbours.
    """

    planes: np.ndarray
    rejected: np.ndarray | None = None
    novelty: np.ndarray | None = None
    features: np.ndarray | None = None


class LocalStep(Protocol):
    """A spatial step of bounded reach, so that it can work on one tile at a time."""

    def tile_side(self, model: "Model", memory: int) -> int:
        """Return the side of the largest tile that fits in this many bytes, margins and all."""

    def posteriors(
        self, model: "Model", scene: Scene, window: Window, training: Labels | None, novelty: bool
    ) -> Posteriors:
        """Judge a window, exactly as the whole scene would be judged."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Everything that maps a scene. It holds no pixel's position.

    `classify` and `AutoClassifier` fit one, `apply` uses it, and `save_model` stores it.

    Parameters
    ----------
    bands, centre, components : ndarray
        The features are `components`·(x[bands] − `centre`).
    mixture : tuple of ClassScores
        The posteriors are the mean of theirs, with the scores divided by `temperature`.
    legend : Legend
        The classes' `numbers`, `names` and `colours`.
    method : dict
        The method's name and hyperparameters.
    temperature : float
    threshold : float or None
        The outermost share of each class's distribution, which is rejected.
    spatial : EchoStep, LocalStep or None
        All of `auto` but its linear features lies here, and its `mixture` is empty.
    assign_all : bool
        Whether even pixels unlike every class get one.
    calibration : Calibration or None
        Turns a top posterior into the confidence. With None, the two are the same.
    metadata, reference
        The bands and the spectra of the scene that it was fitted to.

    Examples
    --------
    >>> hp.classify(cube, labels, method="da").model
    <Model da: 2 classes, 4 bands>
    """

    bands: np.ndarray
    centre: np.ndarray
    components: np.ndarray
    mixture: tuple[ClassScores, ...]
    legend: Legend
    method: dict[str, Any]
    temperature: float = 1.0
    threshold: float | None = None
    spatial: EchoStep | LocalStep | None = None
    metadata: SceneMetadata | None = None
    reference: Reference | None = None
    assign_all: bool = False
    calibration: Calibration | None = None

    def __repr__(self) -> str:
        return f"<Model {self.method['name']}: {self.n_classes} classes, {len(self.bands)} bands>"

    def fitted_to(self, scene: Scene, training: Labels) -> "Model":
        """Return the model with what it needs to know of its scene, to be applied to others."""
        sample = sample_of(scene)[:, self.bands]
        metadata = metadata_of(scene, np.vstack([sample, training.spectra]))
        with one_blas_thread():
            return replace(
                self, metadata=metadata, reference=fit_reference(sample, training.spectra)
            )

    @cached_property
    def features(self) -> Projector:
        """The function from pixels, in all the scene's bands, to features."""
        return Projector(self.components, self.bands, self.centre)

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
    def has_novelty(self) -> bool:
        return not self.mixture

    @property
    def n_classes(self) -> int:
        return len(self.legend.numbers)


# Returns the model of all the training labels, or one that is refitted to a mask of them.
Refit = Callable[[np.ndarray | None], Model]
