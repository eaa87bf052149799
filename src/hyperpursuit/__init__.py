"""Classify hyperspectral pixels from few labels, after Haralick and Jimenez & Landgrebe."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hyperpursuit.classifier import GaussianClassifier as GaussianClassifier
    from hyperpursuit.covariance import DiagonalShrinkage as DiagonalShrinkage
    from hyperpursuit.covariance import SingularCovarianceError as SingularCovarianceError
    from hyperpursuit.decision_boundary import DecisionBoundaryFeatures as DecisionBoundaryFeatures
    from hyperpursuit.discriminant import DiscriminantFeatures as DiscriminantFeatures
    from hyperpursuit.echo import Echo as Echo
    from hyperpursuit.pursuit.estimator import ProjectionPursuit as ProjectionPursuit
    from hyperpursuit.scenes import load_indian_pines as load_indian_pines

# Loaded on first use, so that a job that only plots pays for neither scikit-learn nor Numba.
EXPORTS = {
    "DecisionBoundaryFeatures": "hyperpursuit.decision_boundary",
    "DiagonalShrinkage": "hyperpursuit.covariance",
    "DiscriminantFeatures": "hyperpursuit.discriminant",
    "Echo": "hyperpursuit.echo",
    "GaussianClassifier": "hyperpursuit.classifier",
    "ProjectionPursuit": "hyperpursuit.pursuit.estimator",
    "SingularCovarianceError": "hyperpursuit.covariance",
    "load_indian_pines": "hyperpursuit.scenes",
}
__all__ = list(EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(EXPORTS[name]), name)


def __dir__() -> list[str]:
    return __all__
