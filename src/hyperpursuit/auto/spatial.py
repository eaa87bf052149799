"""The spatial step of `auto`: smooth within fields, and favour the classes labelled nearby."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hyperpursuit.core.labels import Seeds
from hyperpursuit.core.scene import Window, around
from hyperpursuit.core.scores import ClassScores
from hyperpursuit.kernels.diffusion import smooth, spread, squared_steps

# A label's nearness is 1 on its own pixel, and falls by the cost of each step of the cheapest
# path from it. A step costs this much of its squared contrast,
_EDGE_COST = 0.014
# but no less than brings the nearness to 0 in this many pixels.
PULL_REACH = 100
# It also pays this much of the log odds, up to a limit, that the pixel is of another class.
_TOLL, _MOST_DOUBT = 0.014, 5.0
_PIXELS_A_PASS = 16_384


@dataclass(frozen=True)
class Neighbourhood:
    """An edge's contrast is the squared step in the leading features, each times its weight.

    `label_pull` is the log odds that a training pixel adds to its own class, at nearness 1.
    """

    edge_weights: np.ndarray
    feature_steps: int
    posterior_steps: int
    label_pull: float

    @property
    def reach(self) -> int:
        """The farthest that one pixel's spectrum bears on another's class, with no seeds near."""
        return self.feature_steps + self.posterior_steps

    def contrasts(self, features: np.ndarray) -> np.ndarray:
        return squared_steps(features[: len(self.edge_weights)] * self.edge_weights[:, None, None])

    def smoothed(self, features: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
        """Return smoothed float32 planes, which are zero where there is no data."""
        planes = features.astype(np.float32)
        planes[:, np.isnan(features[0])] = 0
        smooth(planes, contrasts, self.feature_steps)
        return planes

    def posteriors(
        self,
        features: np.ndarray,
        mixture: Sequence[ClassScores],
        temperature: float,
        seeds: Seeds | None,
    ) -> np.ndarray:
        """Turn planes of features into planes of posteriors, NaN where there is no data."""
        contrasts = self.contrasts(features)
        planes = mixed_posteriors(self.smoothed(features, contrasts), mixture, temperature)
        if self.label_pull and seeds is not None and len(seeds.rows):
            costs, top = step_costs(contrasts), planes.max(axis=0)
            for index in np.unique(seeds.members):
                doubt = np.minimum(np.log(top / planes[index], dtype=float), _MOST_DOUBT)
                planes[index] *= np.exp(
                    self.label_pull * nearness(seeds, index, costs, _TOLL * doubt)
                )
            planes /= planes.sum(axis=0)
        smooth(planes, contrasts, self.posterior_steps)
        planes[:, np.isnan(features[0])] = np.nan
        return planes


def mixed_posteriors(
    features: np.ndarray, mixture: Sequence[ClassScores], temperature: float
) -> np.ndarray:
    """Return the mean of the models' tempered posteriors, as float32 planes."""
    pixels = features.reshape(len(features), -1).T
    # The floor keeps logarithms finite, and later products clear of subnormal numbers.
    planes = np.full((len(mixture[0].means), len(pixels)), 1e-12, np.float32)
    for start in range(0, len(pixels), _PIXELS_A_PASS):
        part = slice(start, start + _PIXELS_A_PASS)
        for scores in mixture:
            found = scores.posteriors(scores.distances(pixels[part]), temperature)
            planes[:, part] += found.T / len(mixture)
    return planes.reshape(-1, *features.shape[1:])


def step_costs(contrasts: np.ndarray) -> np.ndarray:
    return np.clip(_EDGE_COST * np.minimum(contrasts, 100) ** 2, 1 / PULL_REACH, 1).astype("f4")


def nearness(
    seeds: Seeds, index: int, costs: np.ndarray, tolls: np.ndarray | None = None
) -> np.ndarray:
    """Return how near, from 0 to 1, each pixel lies to the seeds of a class that has some."""
    own, shape = seeds.members == index, costs.shape[1:]
    distances = np.ones(shape, np.float32)
    distances[seeds.rows[own], seeds.columns[own]] = 0
    near = around(seeds.rows[own], seeds.columns[own])
    box = near.grown(PULL_REACH, Window(0, shape[0], 0, shape[1])).slices()
    part = distances[box].copy()
    paid = np.zeros_like(part) if tolls is None else tolls[box].astype(np.float32)
    spread(part, np.ascontiguousarray(costs[:, *box]), paid)
    distances[box] = part
    return 1 - distances.astype(float)
