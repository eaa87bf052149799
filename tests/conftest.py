import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from hyperpursuit import load_indian_pines


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """The tests already run side by side."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def scene():
    return load_indian_pines()


@pytest.fixture(scope="session")
def spectra():
    """Make normal classes with correlated bands and unequal means and covariances."""

    def make(seed=0, counts=(40, 50, 60), bands=8, separation=1.0):
        rng = np.random.default_rng(seed)
        groups = []
        for count in counts:
            mixing = np.eye(bands) + 0.4 * rng.normal(size=(bands, bands)) / np.sqrt(bands)
            points = rng.normal(size=(count, bands)) @ mixing + separation * rng.normal(size=bands)
            groups.append(points + 0.5 * np.cumsum(points, axis=1))
        return np.vstack(groups), np.repeat(np.arange(len(counts)), counts)

    return make
