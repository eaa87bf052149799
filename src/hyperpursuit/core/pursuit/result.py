"""The result as plain arrays, which can be read without loading Numba."""

from typing import NamedTuple

import numpy as np


class Pursuit(NamedTuple):
    """What projection pursuit found."""

    components: np.ndarray
    groups: np.ndarray
    projection_index: float
