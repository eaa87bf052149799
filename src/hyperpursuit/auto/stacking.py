"""Weigh the kinds of evidence by how well they predict held-out labels, and set the priors."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

# A few labels give a noisy verdict, so the weights have a normal prior. Its mean lies between those
# that suit a scene of fine grain and a scene of fields, and it is widest along that line.
_FINE = np.array([2.5, 2.0, 1.7, 0, 0, 0, 0, 0])
_FIELDS = {
    True: np.array([0, 0, 0, 0.3, 0.5, 0.8, 1.2, 1.0]),
    False: np.array([0.5, 0, 1.0, 2.5, 3.0, 0, 0, 0]),
}
_SPREADS = np.array([1, 1, 1, 1, 1, 0.4, 0.4, 0.7])
# A posterior counts as itself plus this, so that a wrong label cannot rule the fit.
_DOUBT = 0.05
# A class's prior grows with its label count too, and no class's share counts as less than this
# part of an equal one: small classes must survive.
_COUNT_POWER, _LEAST_SHARE = 0.25, 0.1


class Stacking(NamedTuple):
    """The constants that were chosen on the panel.

    The prior's mean lies `towards_fields` along its line. `along` and `across` are its widths.
    A label counts as its block's size to the power of −`repetition`. A class's prior is its share
    of the scene to the power of `share_power`.
    """

    towards_fields: float = 0.4
    along: float = 0.5
    across: float = 0.7
    repetition: float = 0.5
    share_power: float = 0.6

    def weights(
        self, evidence: np.ndarray, truth: np.ndarray, blocks: np.ndarray, allowed: np.ndarray
    ) -> np.ndarray:
        """Return the likeliest weights ≥ 0 of held-out `evidence` (labels, classes, kinds)."""
        line = _FIELDS[bool(allowed[-3:].any())] - _FINE
        mean = (_FINE + self.towards_fields * line) * allowed
        spread = np.diag(self.across * _SPREADS) ** 2 + self.along**2 * np.outer(line, line)
        precision = np.zeros_like(spread)
        precision[np.ix_(allowed, allowed)] = np.linalg.inv(spread[np.ix_(allowed, allowed)])
        _, block, sizes = np.unique(blocks, return_inverse=True, return_counts=True)
        counted, every = sizes[block] ** -self.repetition, np.arange(len(truth))

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            posteriors = special.softmax(evidence @ weights, axis=1)
            right, pull = posteriors[every, truth], precision @ (weights - mean)
            surprise = evidence[every, truth] - np.einsum("nc,nck->nk", posteriors, evidence)
            return (
                pull @ (weights - mean) / 2 - counted @ np.log(right + _DOUBT),
                pull - (counted * right / (right + _DOUBT)) @ surprise,
            )

        if not len(truth):
            return mean
        bounds = [(0, None if free else 0) for free in allowed]
        # Rounded, so that rounding errors in the scene seldom change the map.
        return optimize.minimize(loss, mean, jac=True, bounds=bounds, tol=1e-10).x.round(2)

    def log_priors(self, odds: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Estimate the classes' shares by a few steps of EM, from a sample's log odds."""
        logs = np.zeros(len(counts))
        for _ in range(3):
            shares = special.softmax(odds + logs, axis=1).mean(axis=0)
            logs = self.share_power * np.log(shares + _LEAST_SHARE / len(counts))
        return special.log_softmax(logs + _COUNT_POWER * np.log(counts)).round(2)
