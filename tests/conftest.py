from pathlib import Path

import numpy as np
import pytest
import yaml
from threadpoolctl import threadpool_limits

from hyperpursuit import load_indian_pines
from hyperpursuit.workflow.files import read

ROOT = Path(__file__).parents[1]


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


@pytest.fixture
def config():
    return yaml.safe_load((ROOT / "config/config.yaml").read_bytes())


@pytest.fixture(scope="session")
def references():
    """The committed results, keyed as evidence. Copy a table before changing it."""
    folder = ROOT / "results/expected"
    return {
        f.relative_to(folder).with_suffix("").as_posix(): read(f) for f in folder.rglob("*.csv")
    }
