"""Classify hyperspectral pixels from few labels, after Haralick and Jimenez & Landgrebe."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hyperpursuit.core.statistics import (
        SingularCovarianceError as SingularCovarianceError,
    )
    from hyperpursuit.estimators.auto import AutoClassifier as AutoClassifier
    from hyperpursuit.estimators.classifiers import EllipticalClassifier as EllipticalClassifier
    from hyperpursuit.estimators.classifiers import GaussianClassifier as GaussianClassifier
    from hyperpursuit.estimators.covariance import DiagonalShrinkage as DiagonalShrinkage
    from hyperpursuit.estimators.covariance import LeaveOneOutCovariance as LeaveOneOutCovariance
    from hyperpursuit.estimators.echo import Echo as Echo
    from hyperpursuit.estimators.extractors import (
        DecisionBoundaryFeatures as DecisionBoundaryFeatures,
    )
    from hyperpursuit.estimators.extractors import DiscriminantFeatures as DiscriminantFeatures
    from hyperpursuit.estimators.extractors import (
        NonparametricWeightedFeatures as NonparametricWeightedFeatures,
    )
    from hyperpursuit.estimators.pursuit import ProjectionPursuit as ProjectionPursuit
    from hyperpursuit.io.formats import open_scene as open_scene
    from hyperpursuit.io.indian_pines import load_indian_pines as load_indian_pines

# Loaded on first use, so that a job that only plots pays for neither scikit-learn nor Numba.
EXPORTS = {
    "AutoClassifier": "hyperpursuit.estimators.auto",
    "DecisionBoundaryFeatures": "hyperpursuit.estimators.extractors",
    "DiagonalShrinkage": "hyperpursuit.estimators.covariance",
    "DiscriminantFeatures": "hyperpursuit.estimators.extractors",
    "Echo": "hyperpursuit.estimators.echo",
    "EllipticalClassifier": "hyperpursuit.estimators.classifiers",
    "GaussianClassifier": "hyperpursuit.estimators.classifiers",
    "LeaveOneOutCovariance": "hyperpursuit.estimators.covariance",
    "NonparametricWeightedFeatures": "hyperpursuit.estimators.extractors",
    "ProjectionPursuit": "hyperpursuit.estimators.pursuit",
    "SingularCovarianceError": "hyperpursuit.core.statistics",
    "load_indian_pines": "hyperpursuit.io.indian_pines",
    "open_scene": "hyperpursuit.io.formats",
}
__all__ = list(EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(EXPORTS[name]), name)


def __dir__() -> list[str]:
    return __all__
