"""Run a chain, or any stage of one. The estimators, `classify` and the replication all do."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from hyperpursuit.core.classifiers import CLASSIFIERS
from hyperpursuit.core.directions import Directions, discriminant_directions, needed_shrinkage
from hyperpursuit.core.presets import Chain
from hyperpursuit.core.scores import ClassScores
from hyperpursuit.core.statistics import ClassStatistics, class_statistics

# The other extractors are imported on use, as DA, the quickest, would wait for their libraries.
if TYPE_CHECKING:
    from hyperpursuit.core.pursuit.search import Pursuit


def fit_chain(chain: Chain, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, ClassScores]:
    """Return the features, as rows of weights on the columns of X, and the classes in them."""
    scales = X.std(axis=0) if chain.standardise else np.ones(X.shape[1])
    scales[scales == 0] = 1
    components, features = np.diag(1 / scales), X / scales
    if chain.pursuit:
        groups = fit_pursuit(chain, class_statistics(features, y, chain.regulariser))
        components = groups.components / scales
        features = X @ components.T
    if chain.extractor:
        found = fit_extractor(chain, class_statistics(features, y, chain.regulariser))
        components = kept_components(chain, found) @ components
        features = X @ components.T
    regulariser = chain.regulariser if chain.regularise_classifier else None
    statistics = class_statistics(features, y, regulariser)
    return components, fit_classifier(replace(chain, regulariser=regulariser), statistics)


def fit_pursuit(chain: Chain, statistics: ClassStatistics) -> "Pursuit":
    from hyperpursuit.core.pursuit.search import pursue

    count = (None if chain.extractor else chain.features) or feature_cap(chain, statistics)
    return pursue(statistics, count, chain.search, chain.candidates, chain.refine)


def fit_extractor(chain: Chain, statistics: ClassStatistics) -> Directions:
    """Return all the directions that the extractor finds."""
    if chain.extractor == "da":
        return discriminant_directions(
            statistics, pooled_shrinkage(chain, statistics), chain.priors
        )
    if chain.extractor == "db":
        from hyperpursuit.core.decision_boundary import boundary_directions

        return boundary_directions(statistics, chain.priors)
    from hyperpursuit.core.nwfe import weighted_directions

    assert chain.extractor == "nwfe"
    return weighted_directions(statistics, chain.priors, chain.regulariser)


def kept_components(chain: Chain, found: Directions) -> np.ndarray:
    """Return the directions that the chain keeps, as unit rows."""
    count = found.rank if chain.extractor == "da" else found.count_for_share(chain.eigenvalue_share)
    if chain.extractor == "nwfe":  # Its eigenvalues fall slowly, so the samples must set a cap.
        count = min(count, int(found.statistics.counts.min()) // 2)
    count = max(1, min(count, feature_cap(chain, found.statistics) or count))
    return found.components(chain.features or count, chain.completion, chain.random_state)


def fit_classifier(chain: Chain, statistics: ClassStatistics) -> ClassScores:
    return CLASSIFIERS[chain.classifier](statistics, chain)


def feature_cap(chain: Chain, statistics: ClassStatistics) -> int | None:
    """Return `max_features`, lowered until every class can be regular for the classifier."""
    if chain.max_features is None:
        return None
    most = min(chain.max_features, statistics.max_rank)
    return most if chain.regularise_classifier else min(most, int(statistics.counts.min()) - 1)


def pooled_shrinkage(chain: Chain, statistics: ClassStatistics) -> float:
    asked = chain.pooled_shrinkage
    return needed_shrinkage(statistics) if asked is None else float(asked)
