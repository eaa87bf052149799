"""Turn a pixel's top posterior into the probability that its class is right."""

from typing import NamedTuple

import numpy as np
from scipy import special

# Posteriors nearer than this to 0 or 1 are alike. Float32 could not tell many more apart.
_LEAST = 1e-5


class Calibration(NamedTuple):
    """A line in log odds (Platt scaling). If it was not `measured`, it is only a cautious guess."""

    intercept: float
    slope: float
    measured: bool

    def __call__(self, tops: np.ndarray) -> np.ndarray:
        return special.expit(self.intercept + self.slope * log_odds(tops))


def log_odds(tops: np.ndarray) -> np.ndarray:
    return special.logit(np.clip(tops, _LEAST, 1 - _LEAST))
