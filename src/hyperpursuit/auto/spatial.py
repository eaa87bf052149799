"""The spatial step of `auto`: edge-preserving smoothing, and geodesic label propagation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hyperpursuit.core.labels import Labels
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Scene, Window, around
from hyperpursuit.core.scores import ClassScores, mixed_posteriors
from hyperpursuit.kernels.diffusion import smooth, spread, squared_steps

# A label's affinity is 1 on its own pixel, and falls by the cost of each step of the cheapest
# path from it. A step costs this much of its squared contrast,
_EDGE_COST = 0.014
# but no less than brings the affinity to 0 in this many pixels.
PROPAGATION_REACH = 100
# It also pays this much of the log odds, up to a limit, that the pixel is of another class.
_CLASS_COST, _MOST_LOG_ODDS = 0.014, 5.0


@dataclass(frozen=True)
class Neighbourhood:
    """An edge's contrast is the squared step in the leading features, each times its weight.

    `propagation_weight` is the log odds that a training pixel adds to its own class, at affinity 1.
    """

    edge_weights: np.ndarray
    feature_steps: int
    posterior_steps: int
    propagation_weight: float

    @property
    def reach(self) -> int:
        """The farthest that one pixel's spectrum bears on another's class, with no labels near."""
        return self.feature_steps + self.posterior_steps

    def contrasts(self, features: np.ndarray) -> np.ndarray:
        return squared_steps(features[: len(self.edge_weights)] * self.edge_weights[:, None, None])

    def smoothed(self, features: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
        """Return smoothed float32 planes, which are zero where there is no data."""
        planes = features.astype(np.float32)
        planes[:, np.isnan(features[0])] = 0
        smooth(planes, contrasts, self.feature_steps)
        return planes

    def tile_side(self, model: Model, memory: int) -> int:
        pixels = memory / (4 * (2 * len(model.components) + model.n_classes) + 100)
        return max(128, int(pixels**0.5) - 3 * PROPAGATION_REACH)

    def posteriors(
        self, model: Model, scene: Scene, window: Window, training: Labels | None
    ) -> np.ndarray:
        margin = self.reach
        if training is not None and self.propagation_weight:
            near = window.grown(self.posterior_steps + PROPAGATION_REACH, scene.whole)
            margin += PROPAGATION_REACH * bool(near.holds(training.rows, training.columns).any())
        outer = window.grown(margin, scene.whole)
        features = scene.reduced(outer, model.bands, model.features.in_float32)
        nearby = None if training is None else training.within(outer)
        planes = self._posteriors(features, model.mixture, model.temperature, nearby)
        return planes[:, *window.slices(outer)]

    def _posteriors(
        self,
        features: np.ndarray,
        mixture: Sequence[ClassScores],
        temperature: float,
        training: Labels | None,
    ) -> np.ndarray:
        """Turn planes of features into planes of posteriors, NaN where there is no data."""
        contrasts = self.contrasts(features)
        planes = mixed_posteriors(self.smoothed(features, contrasts), mixture, temperature)
        if self.propagation_weight and training is not None and len(training.rows):
            costs, top = step_costs(contrasts), planes.max(axis=0)
            for index in np.unique(training.class_index):
                log_odds = np.minimum(np.log(top / planes[index], dtype=float), _MOST_LOG_ODDS)
                planes[index] *= np.exp(
                    self.propagation_weight
                    * affinity(training, index, costs, _CLASS_COST * log_odds)
                )
            planes /= planes.sum(axis=0)
        smooth(planes, contrasts, self.posterior_steps)
        planes[:, np.isnan(features[0])] = np.nan
        return planes


def step_costs(contrasts: np.ndarray) -> np.ndarray:
    return np.clip(_EDGE_COST * np.minimum(contrasts, 100) ** 2, 1 / PROPAGATION_REACH, 1).astype(
        "f4"
    )


def affinity(
    training: Labels, index: int, costs: np.ndarray, class_costs: np.ndarray | None = None
) -> np.ndarray:
    """Return how near, from 0 to 1, each pixel lies to the labels of a class that has some."""
    own, shape = training.class_index == index, costs.shape[1:]
    distances = np.ones(shape, np.float32)
    distances[training.rows[own], training.columns[own]] = 0
    near = around(training.rows[own], training.columns[own])
    box = near.grown(PROPAGATION_REACH, Window(0, shape[0], 0, shape[1])).slices()
    part = distances[box].copy()
    paid = np.zeros_like(part) if class_costs is None else class_costs[box].astype(np.float32)
    spread(part, np.ascontiguousarray(costs[:, *box]), paid)
    distances[box] = part
    return 1 - distances.astype(float)
