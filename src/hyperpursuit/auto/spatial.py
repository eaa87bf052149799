"""The uses of neighbours: edge-preserving smoothing, and geodesic label propagation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hyperpursuit.core.labels import Labels
from hyperpursuit.core.model import Model, Posteriors
from hyperpursuit.core.scene import Scene, Window, around
from hyperpursuit.core.scores import mixed_posteriors
from hyperpursuit.kernels.diffusion import smooth, spread, squared_steps

# A label's affinity is 1 on its own pixel, and falls by the cost of each step of the cheapest
# path from it. A step costs this much of its squared contrast,
_EDGE_COST = 0.01
# but no less than brings the affinity to 0 in this many pixels.
PROPAGATION_REACH = 80
# Texture is the geometric mean of the contrasts, over this many steps of plain smoothing.
_TEXTURE_STEPS = 6
TEXTURE_REACH = _TEXTURE_STEPS + 2


class Edges:
    """`contrasts` are the squared steps in the leading planes of features, times their weights."""

    def __init__(self, features: np.ndarray, weights: np.ndarray) -> None:
        scaled = features[: len(weights)] * weights.astype(np.float32)[:, None, None]
        with np.errstate(over="ignore"):  # A step so large is as good as infinite.
            self.contrasts = squared_steps(scaled).astype(np.float32)

    @cached_property
    def against_texture(self) -> np.ndarray:
        """Contrasts that stop smoothing at a faint edge in a field, but not inside a town."""
        closed, capped = np.isinf(self.contrasts), np.minimum(self.contrasts, 1e6)
        logs = np.log(np.where(closed, 1, np.minimum(capped, 50) + 0.2))
        texture = (logs[:1] + logs[1:]) / 2
        smooth(texture, np.where(closed, self.contrasts, 0), _TEXTURE_STEPS)
        return np.where(closed, np.inf, 1.5 * np.log(1 + capped * np.exp(-texture)))

    @cached_property
    def costs(self) -> np.ndarray:
        """What each step of a label's path costs."""
        return np.clip(_EDGE_COST * np.minimum(self.contrasts, 100) ** 2, 1 / PROPAGATION_REACH, 1)


def affinity(
    training: Labels, index: int, costs: np.ndarray, class_costs: np.ndarray | None = None
) -> np.ndarray:
    """Return how near, from 0 to 1, each pixel lies to the labels of a class that has some.

    A path pays `costs` for its steps, and `class_costs` for each pixel that it enters.
    """
    own, shape = training.class_index == index, costs.shape[1:]
    distances = np.ones(shape, np.float32)
    distances[training.rows[own], training.columns[own]] = 0
    near = around(training.rows[own], training.columns[own])
    box = near.grown(PROPAGATION_REACH, Window(0, shape[0], 0, shape[1])).slices()
    part = distances[box].copy()
    paid = np.zeros_like(part) if class_costs is None else np.ascontiguousarray(class_costs[box])
    spread(part, np.ascontiguousarray(costs[:, *box]), paid)
    distances[box] = part
    return 1 - distances


def paths_to(target: Window, outer: Window, training: Labels, costs: np.ndarray) -> Window:
    """Return a window that holds `target`, and every path on which a label's affinity reaches it.

    `costs` are those of the steps in `outer`.
    """
    inside, beyond = training.within(outer), 1.01  # A little over 1, for rounding.
    from_labels, from_target = np.full((2, *outer.shape), beyond, np.float32)
    from_labels[inside.rows, inside.columns] = from_target[target.slices(outer)] = 0
    for distances in (from_labels, from_target):
        spread(distances, costs, np.zeros_like(distances))
    used = from_labels + from_target < np.float32(beyond)
    used[target.slices(outer)] = True
    rows, columns = (np.flatnonzero(used.any(axis=axis)) for axis in (1, 0))
    return around(rows + outer.top, columns + outer.left)


@dataclass(frozen=True)
class Smoothing:
    """The spatial step of model format 1: it smooths the features, and then the posteriors."""

    edge_weights: np.ndarray
    feature_steps: int
    posterior_steps: int

    def tile_side(self, model: Model, memory: int) -> int:
        pixels = memory / (4 * (2 * len(model.components) + model.n_classes) + 100)
        return max(128, int(pixels**0.5) - 2 * (self.feature_steps + self.posterior_steps))

    def posteriors(
        self, model: Model, scene: Scene, window: Window, training: Labels | None, novelty: bool
    ) -> Posteriors:
        outer = window.grown(self.feature_steps + self.posterior_steps, scene.whole)
        features = scene.reduced(outer, model.bands, model.features.in_float32)
        guide = features[: len(self.edge_weights)] * self.edge_weights[:, None, None]
        contrasts, no_data = squared_steps(guide), np.isnan(features[0])
        features[:, no_data] = 0
        smooth(features, contrasts, self.feature_steps)
        planes = mixed_posteriors(features, model.mixture, model.temperature)
        smooth(planes, contrasts, self.posterior_steps)
        planes[:, no_data] = np.nan
        return Posteriors(planes[:, *window.slices(outer)])
