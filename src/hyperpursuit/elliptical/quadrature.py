"""Adaptive quadrature over radii, in log space, for integrands that may be one narrow peak.

The radius is written as a function of s on the whole real line, so that power laws at either
end decay exponentially. A scan of s finds the peak; panels around it are then halved until
they converge.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from hyperpursuit.errors import InputError

# Called with r, r − low and high − r: next to an end, the gaps hold digits that r has lost.
LogIntegrand = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

# Lobatto nodes include a panel's ends, so a jump in f cannot hide beside one.
_NODES = np.concatenate([[-1.0], special.roots_jacobi(10, 1, 1)[0], [1.0]])
_WEIGHTS = 2 / (12 * 11 * special.eval_legendre(11, _NODES) ** 2)
# The scan ends where r² would overflow.
SCAN = np.concatenate(
    [np.arange(-700, -16, 4.0), np.arange(-16, 16, 1 / 16), np.arange(16, 344, 4)]
)
EXTREME = 40.0  # An integrand that stops beyond this |s| has run out of float64, not ended.
LOG_NEGLIGIBLE = np.log(1e-11)
_LOG_IGNORED = -50.0
_TOLERANCE = 1e-13
_MAX_HALVINGS = 50
_MAX_PANELS = 50_000
_SAMPLE_BATCH = 20_000


class RadialIntegral:
    """The integral of exp(log_integrand) from `low` to `high`, held as its logarithm `log`."""

    def __init__(self, log_integrand: LogIntegrand, low: float, high: float) -> None:
        self._log_integrand, self._low, self._high = log_integrand, low, high
        edges, heights = self._scan()
        self._peak = self.log = float(heights.max())
        if self._peak == -np.inf:
            return
        rounding = 16 * np.finfo(float).eps * abs(self._peak)
        if rounding > 1:  # The peak's width is lost in the last digits of its logarithm.
            return
        matters = np.maximum(heights[:-1], heights[1:]) > self._peak + _LOG_IGNORED
        self._converge(edges[:-1][matters], edges[1:][matters], _TOLERANCE + rounding)
        self.log = self._peak + float(np.log(self._masses.sum()))
        ends = np.flatnonzero(heights > -np.inf)[[0, -1]]
        if np.any((abs(edges[ends]) > EXTREME) & (heights[ends] > self.log + LOG_NEGLIGIBLE)):
            raise InputError(
                "The radial integral of f diverges, or converges too slowly to compute, in this "
                "dimension. Use a smaller n or an f that falls off faster."
            )

    def sample(self, size: int, rng: np.random.Generator) -> np.ndarray:
        """Draw radii whose density is proportional to the integrand, by inversion."""
        from scipy.optimize import elementwise  # Slow to import, and only sampling needs it.

        panels = rng.choice(len(self._masses), size, p=self._masses / self._masses.sum())
        shares = rng.random(size)
        positions = np.empty(size)
        for start in range(0, size, _SAMPLE_BATCH):
            batch = slice(start, start + _SAMPLE_BATCH)
            left, right = self._left[panels[batch]], self._right[panels[batch]]
            positions[batch] = elementwise.find_root(
                lambda s, left, mass: self._mass(left, s) - mass,
                (left, right),
                args=(left, shares[batch] * self._masses[panels[batch]]),
                tolerances={"xatol": 1e-12},
            ).x
        return self._low + self._gaps(positions)[0]

    def _gaps(self, s: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return r − low, high − r and ln(dr/ds)."""
        if np.isinf(self._high):
            return np.exp(s), np.full(s.shape, np.inf), s
        width = self._high - self._low
        log_slope = np.log(width) + special.log_expit(s) + special.log_expit(-s)
        return width * special.expit(s), width * special.expit(-s), log_slope

    def _height(self, s: np.ndarray) -> np.ndarray:
        above, below, log_slope = self._gaps(s)
        with np.errstate(all="ignore"):
            return self._log_integrand(self._low + above, above, below) + log_slope

    def _scan(self) -> tuple[np.ndarray, np.ndarray]:
        """Sample s, ever more finely around the highest point, until the peak is resolved."""
        edges, heights = SCAN, self._height(SCAN)
        for _ in range(12):
            top = int(np.clip(heights.argmax(), 1, len(edges) - 2))
            if min(heights[top - 1], heights[top + 1]) >= heights[top] - 1:
                break
            finer = np.linspace(edges[top - 1], edges[top + 1], 17)
            edges = np.concatenate([edges[: top - 1], finer, edges[top + 2 :]])
            heights = np.concatenate([heights[: top - 1], self._height(finer), heights[top + 2 :]])
        return edges, heights

    def _mass(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        half = (right - left) / 2
        nodes = (left + half)[..., None] + half[..., None] * _NODES
        heights = self._height(nodes.ravel()).reshape(nodes.shape)
        return half * (np.exp(heights - self._peak) * _WEIGHTS).sum(axis=-1)

    def _converge(self, left: np.ndarray, right: np.ndarray, tolerance: float) -> None:
        panels = np.stack([left, right, self._mass(left, right)])
        finished = np.empty((3, 0))
        for _ in range(_MAX_HALVINGS):
            left, right, whole = panels
            middle = (left + right) / 2
            left, right = np.concatenate([left, middle]), np.concatenate([middle, right])
            halves = np.stack([left, right, self._mass(left, right)])
            change = abs(halves[2].reshape(2, -1).sum(axis=0) - whole)
            settled = np.tile(change <= tolerance * (finished[2].sum() + halves[2].sum()), 2)
            finished, panels = np.hstack([finished, halves[:, settled]]), halves[:, ~settled]
            if panels.size == 0:
                self._left, self._right, self._masses = finished
                return
            if panels.shape[1] > _MAX_PANELS:
                break
        raise InputError("f is too rough to integrate. It must be piecewise smooth.")
