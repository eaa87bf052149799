"""The fitted `auto`: experts that score the classes, and the weights that join their evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hyperpursuit.auto.bad_values import BadValues
from hyperpursuit.auto.ellipsoids import Ellipsoids, posteriors_of
from hyperpursuit.auto.features import Polar, read_features
from hyperpursuit.auto.kernel_ridge import KernelRidge
from hyperpursuit.auto.novelty import NOVELTY_STEPS, Novelty, novelty_score
from hyperpursuit.auto.spatial import PROPAGATION_REACH, TEXTURE_REACH, Edges, affinity, paths_to
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.model import Model, Posteriors
from hyperpursuit.core.scene import Scene, Window
from hyperpursuit.kernels.diffusion import smooth

# The kinds of evidence. The first three experts judge a pixel by its own features. The next two
# learn from pseudo-labels too, and judge smoothed features. The rest spread those five's verdict.
EVIDENCE = (
    "spectral angle",
    "kernel",
    "ellipsoids",
    "field kernel",
    "field ellipsoids",
    "smoothed verdict",
    "propagated verdict",
    "affinity",
)
_GROUPS = range(3), range(3, 5)
SMOOTHED, PROPAGATED, AFFINITY = range(5, 8)
FEATURE_STEPS, _VERDICT_STEPS = 6, 28
# The weights in the verdict, of each expert and of the log of a class's label count.
_VERDICT, _COUNT_POWER = np.array([0.8, 0.7, 0.7, 1.3, 1.9], np.float32), 0.5
# The log odds that a training pixel adds to its own class, at affinity 1.
_PROPAGATION = 6.0
# Its path pays this much of the log odds, up to a limit, that a pixel is of another class.
_CLASS_COST, _MOST_LOG_ODDS = 0.016, 5.0
# A spread verdict counts as the log of itself plus this, so that it rules no class out.
_DOUBT = 0.01
# Planes whose length is a power of two would compete for the same places in the cache.
_PIXELS_A_PASS = 8208

# Hears a kind of evidence, or a group of experts; some flat positions; and the values there.
Listener = Callable[[int, slice, np.ndarray], None]


@dataclass(frozen=True)
class Ensemble:
    """A class's log odds are its log prior, plus each kind of `EVIDENCE` times its weight.

    Without `spatial`, nothing is smoothed, and the last three weights are 0.
    """

    bad_values: BadValues
    polar: Polar
    edge_weights: np.ndarray
    spatial: bool
    kernels: Sequence[KernelRidge]
    ellipsoids: Sequence[Ellipsoids]
    log_counts: np.ndarray
    weights: np.ndarray
    log_priors: np.ndarray
    novelty: Novelty

    @property
    def experts(self) -> Sequence[KernelRidge | Ellipsoids]:
        return *self.kernels[:2], self.ellipsoids[0], self.kernels[2], self.ellipsoids[1]

    @property
    def smoothing_steps(self) -> int:
        """How often the evidence that has weight is smoothed, at most."""
        if self.weights[SMOOTHED:AFFINITY].any():
            return FEATURE_STEPS + _VERDICT_STEPS
        return FEATURE_STEPS * (self.spatial and bool(self.weights[_GROUPS[1]].any()))

    def reach(self, with_labels: bool) -> int:
        """Return the farthest that one pixel's spectrum bears on another's class."""
        if not self.weights[SMOOTHED:].any():
            return (TEXTURE_REACH + NOVELTY_STEPS) * self.spatial
        propagates = with_labels and self.weights[PROPAGATED:].any()
        return (FEATURE_STEPS + PROPAGATION_REACH if propagates else TEXTURE_REACH) + _VERDICT_STEPS

    def tile_side(self, model: Model, memory: int) -> int:
        side = int((memory / (4 * (len(model.components) + 3 * model.n_classes) + 80)) ** 0.5)
        return max(128, side - 2 * self.reach(True)) if self.spatial else min(side, 512)

    def posteriors(
        self, model: Model, scene: Scene, window: Window, training: Labels | None, novelty: bool
    ) -> Posteriors:
        near = window.grown(_VERDICT_STEPS + PROPAGATION_REACH, scene.whole)
        if training is not None and not near.holds(training.rows, training.columns).any():
            training = None
        outer = window.grown(self.reach(training is not None), scene.whole)
        features = read_features(
            scene, outer, model.bands, model.centre, model.components, self.bad_values
        )
        if training is not None and outer != window.grown(self.reach(False), outer):
            # Edges stop most paths far short of their reach, and the experts can skip the rest.
            target = window.grown(_VERDICT_STEPS, outer)
            kept = paths_to(target, outer, training, Edges(features, self.edge_weights).costs)
            kept = kept.grown(max(FEATURE_STEPS, TEXTURE_REACH), outer)
            features, outer = _cropped(features, kept, outer), kept
        inner, no_data = window.slices(outer), np.isnan(features[0])
        odds, gauges = self.judge(features, training and training.within(outer), novelty)
        planes = posteriors_of(odds[:, *inner] + self.log_priors.astype("f4")[:, None, None])
        excess = self.novelty.excess(gauges[:2, *inner])
        scores = novelty_score(excess, gauges[2:4, *inner], gauges[4, *inner]) if novelty else None
        for plane in (*planes, *([] if scores is None else [scores])):
            plane[no_data[inner]] = np.nan
        return Posteriors(planes, excess > 0, scores, features[:, *inner])

    def judge(
        self, features: np.ndarray, training: Labels | None, distances: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return planes of log odds, without the priors, and planes that gauge novelty.

        Those are the two log radii; then, with `distances`, two log distances and the affinity.
        """
        shape, weights = features.shape[1:], self.weights.astype(np.float32)
        odds = np.zeros((len(self.log_priors), features[0].size), np.float32)
        gauges = np.zeros((5 if distances else 2, features[0].size), np.float32)

        def add(kind: int, part: slice, evidence: np.ndarray) -> None:
            odds[:, part] += weights[kind] * evidence
            if distances and kind == AFFINITY:
                gauges[4, part] = evidence.max(axis=0)

        def gauge(group: int, part: slice, polar: np.ndarray) -> None:
            gauges[group, part] = self.novelty.log_radii(group, polar)
            if distances and group == 0:
                gauges[2:4, part] = [kernel.log_distances(polar) for kernel in self.kernels[:2]]

        edges = Edges(features, self.edge_weights) if self.spatial else None
        self.weigh(features, edges, training, add, gauge)
        planes = gauges.reshape(-1, *shape)
        if edges:
            smooth(planes[:4], edges.against_texture, NOVELTY_STEPS)
        return odds.reshape(-1, *shape), planes

    def pixel_evidence(self, polar: np.ndarray) -> np.ndarray:
        """Return the evidence (pixels, classes, kinds) of polar features, without neighbours."""
        scores = np.array([expert(polar.astype(np.float32, "F")) for expert in self.experts]).T
        return np.pad(scores, [(0, 0), (0, 0), (0, len(EVIDENCE) - SMOOTHED)])

    def weigh(
        self,
        features: np.ndarray,
        edges: Edges | None,
        training: Labels | None,
        listen: Listener,
        see_polar: Listener | None = None,
    ) -> None:
        """Tell `listen` all the evidence that has weight. This smooths `features` in place."""
        spreads = edges is not None and bool(self.weights[SMOOTHED:].any())
        features[:, np.isnan(features[0])] = 0
        pixels, experts = features.reshape(len(features), -1).T, self.experts
        verdict = np.empty((len(self.log_priors), len(pixels) * spreads), np.float32)
        verdict[:] = _COUNT_POWER * self.log_counts[:, None]
        for group, kinds in enumerate(_GROUPS):
            if group and edges:
                smooth(features, edges.contrasts, FEATURE_STEPS)
            for part in _passes(len(pixels)):
                polar = self.polar(pixels[part])
                if see_polar:
                    see_polar(group, part, polar)
                for kind in (kind for kind in kinds if spreads or self.weights[kind]):
                    listen(kind, part, scores := experts[kind](polar))
                    if spreads:
                        verdict[:, part] += _VERDICT[kind] * scores
        if spreads and edges:
            planes = posteriors_of(verdict).reshape(-1, *features.shape[1:])
            self._spread(planes, edges, training, listen)

    def _spread(
        self, verdict: np.ndarray, edges: Edges, training: Labels | None, listen: Listener
    ) -> None:
        def tell(planes: np.ndarray, *kinds: int) -> None:
            for part in _passes(planes[0].size):
                for kind in kinds:
                    listen(kind, part, planes.reshape(len(planes), -1)[:, part])

        def tell_smoothed(planes: np.ndarray, *kinds: int) -> None:
            if self.weights[[*kinds]].any():
                smooth(planes, edges.against_texture, _VERDICT_STEPS)
                planes += np.float32(_DOUBT)
                tell(np.log(planes, out=planes), *kinds)

        if not training or not self.weights[PROPAGATED:].any():
            tell_smoothed(verdict, PROPAGATED, SMOOTHED)
            return
        top, near = verdict.max(axis=0), np.zeros_like(verdict)
        for index in np.unique(training.class_index):
            against = np.minimum(np.log(top / verdict[index]), _MOST_LOG_ODDS)
            near[index] = affinity(training, index, edges.costs, _CLASS_COST * against)
        tell(near, AFFINITY)
        # Written so that, far from any label, the verdict stays the same to the last bit.
        near *= _PROPAGATION
        np.exp(near, out=near)
        near -= 1
        near *= verdict
        total = 1 + sum(near)
        near += verdict
        near /= total
        tell_smoothed(near, PROPAGATED)
        tell_smoothed(verdict, SMOOTHED)


def _cropped(planes: np.ndarray, part: Window, whole: Window) -> np.ndarray:
    """Crop the planes into their own memory, since fresh pages cost more than the copy."""
    cropped = np.ndarray((len(planes), *part.shape), planes.dtype, planes)
    for source, target in zip(planes, cropped, strict=True):
        target[:] = source[part.slices(whole)]
    return cropped


def _passes(count: int) -> Iterator[slice]:
    return (slice(start, start + _PIXELS_A_PASS) for start in range(0, count, _PIXELS_A_PASS))
