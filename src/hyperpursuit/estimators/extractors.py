"""The feature extractors: projection pursuit, DA, DBFE and NWFE."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state

from hyperpursuit.core.chain import fit_extractor, fit_pursuit, kept_components, pooled_shrinkage
from hyperpursuit.core.presets import Chain
from hyperpursuit.core.statistics import ClassStatistics, class_statistics
from hyperpursuit.errors import InputError
from hyperpursuit.estimators.covariance import regulariser_of
from hyperpursuit.estimators.validation import (
    as_input_errors,
    fitting,
    pixels_to_score,
    training_data,
)
from hyperpursuit.kernels.mahalanobis import Projector, require_finite


class LinearProjection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A transformer y = Ax, whose `fit` sets A as `components_`."""

    components_: np.ndarray
    n_components: int | None
    covariance_estimator: Any

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the features, from pixels X (n_samples, n_features) and their classes y."""
        with fitting(self):
            regulariser = regulariser_of(self.covariance_estimator)
            statistics = class_statistics(*training_data(self, X, y), regulariser)
            self._fit(Chain(features=self.n_components, regulariser=regulariser), statistics)
            self.classes_ = statistics.classes
        return self

    def _fit(self, chain: Chain, statistics: ClassStatistics) -> None:
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the features, of shape (n_samples, n_components_)."""
        pixels = pixels_to_score(self, X)
        features = Projector(self.components_)(pixels)
        if pixels.dtype.kind == "f":
            require_finite(features[:, 0])  # NaN in any band reaches every feature.
        return features

    @property
    def n_components_(self) -> int:
        return len(self.components_)

    _n_features_out = n_components_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class EigenProjection(LinearProjection):
    """Features that are a matrix's leading eigenvectors, and so run out at its rank."""

    _extractor: str

    def __init__(
        self,
        n_components: int | None = None,
        *,
        completion: str | None = None,
        priors: ArrayLike | None = None,
        covariance_estimator: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.completion = completion
        self.priors = priors
        self.covariance_estimator = covariance_estimator
        self.random_state = random_state

    def _fit(self, chain: Chain, statistics: ClassStatistics) -> None:
        with as_input_errors():
            rng = check_random_state(self.random_state)
        options: dict[str, Any] = {"priors": self.priors, "completion": self.completion}
        chain = replace(chain, extractor=self._extractor, random_state=rng, **options)
        found = fit_extractor(chain, statistics)
        if self.completion is None and (self.n_components or 0) > found.rank:
            raise InputError(
                f"The method finds {found.rank} informative feature(s), not {self.n_components}. "
                'Ask for fewer, or pass `completion="random"` to add arbitrary directions.'
            )
        self.components_ = kept_components(chain, found)
        self.eigenvalues_, self.rank_ = found.eigenvalues, found.rank


class ProjectionPursuit(LinearProjection):
    """Make one feature from each group of adjacent bands (Jimenez & Landgrebe, section IV).

    The groups and their weights maximise the projection index J, the least Bhattacharyya
    distance between two classes. Only projected covariances need to be regular, so this works
    with far fewer samples than bands.

    Up to 16 classes, the search is the authors'. With more, up to a limit of 128, it is
    shortened: only the 120 closest pairs give candidates, and each step compares its splits with
    the other groups' weights held. J is always that of all the pairs.

    Parameters
    ----------
    n_components : int or None, default=None
        At most the smallest class's count less 1, unless there is a `covariance_estimator`.
        None stops at the first split that raises J by less than 2.5%.
    search : {"top-down", "hybrid"}, default="top-down"
        Top-down halves the best group at each step. Hybrid then also merges two neighbours
        if that costs at most 0.5% of J.
    candidates : {"average", "multispec", "full"}, default="multispec"
        A group's possible weights. "multispec" is the set of the authors' program: the
        average, each class pair's best direction for its means, and each single band. "full"
        adds each pair's best direction for its covariances. Richer sets raise J, and overfit.
    refine : bool, default=False
        Whether to optimise the chosen weights freely afterwards.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class's bands. None means the sample covariance.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
        Unit rows, each zero outside its group.
    groups_ : ndarray of shape (n_components_, 2)
        Each group's first band and one past its last, counted from 0.
    projection_index_ : float
        J on the training samples.

    References
    ----------
    Jimenez, L. O. and Landgrebe, D. A. (1998). Supervised classification in high-dimensional
    space. IEEE Trans. Systems, Man, and Cybernetics, Part C 28(1).

    Examples
    --------
    >>> ProjectionPursuit(2).fit(X, y).transform(X).shape
    (48, 2)
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        search: str = "top-down",
        candidates: str = "multispec",
        refine: bool = False,
        covariance_estimator: Any = None,
    ) -> None:
        self.n_components = n_components
        self.search = search
        self.candidates = candidates
        self.refine = refine
        self.covariance_estimator = covariance_estimator

    def _fit(self, chain: Chain, statistics: ClassStatistics) -> None:
        chain = replace(chain, search=self.search, candidates=self.candidates, refine=self.refine)
        self.components_, self.groups_, self.projection_index_ = fit_pursuit(chain, statistics)


class DiscriminantFeatures(EigenProjection):
    """Discriminant analysis (DA, also LDA): the leading eigenvectors of S_w⁻¹S_b, as unit rows.

    Parameters
    ----------
    n_components : int or None, default=None
        None means the rank of S_b, which is at most n_classes − 1.
    shrinkage : "auto" or float in [0, 1], default="auto"
        Of the pooled scatter S_w towards its diagonal. "auto" is Ledoit and Wolf's estimate if
        there are under 2 samples a feature and no `covariance_estimator`, and otherwise 0.
        Pass 0 for the textbook method, which is little better than guessing with about as
        many samples as features. An S_w that is still singular is inverted on its range.
    completion : {"random", "largest_variance", "smallest_variance"} or None, default=None
        How to choose directions past the rank, in which the class means are all equal: at
        random, or by their variance within classes. None refuses to go past the rank.
    priors : array-like of shape (n_classes,) or None, default=None
        None means equal priors.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class. None means the sample covariance.
    random_state : int, RandomState or None, default=0
        Seeds the random completion.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
    eigenvalues_ : ndarray of shape (rank_,)
        Between-class over within-class variance of each informative feature.
    shrinkage_ : float
        The shrinkage that was used.

    References
    ----------
    Fisher, R. A. (1936). The use of multiple measurements in taxonomic problems. Annals of
    Eugenics 7(2).

    Examples
    --------
    >>> DiscriminantFeatures().fit(X, y).transform(X).shape
    (48, 1)
    """

    _extractor = "da"

    def __init__(
        self,
        n_components: int | None = None,
        *,
        shrinkage: str | float = "auto",
        completion: str | None = None,
        priors: ArrayLike | None = None,
        covariance_estimator: Any = None,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            n_components,
            completion=completion,
            priors=priors,
            covariance_estimator=covariance_estimator,
            random_state=random_state,
        )
        self.shrinkage = shrinkage

    def _fit(self, chain: Chain, statistics: ClassStatistics) -> None:
        asked = None if self.shrinkage == "auto" else float(self.shrinkage)
        self.shrinkage_ = pooled_shrinkage(replace(chain, pooled_shrinkage=asked), statistics)
        super()._fit(replace(chain, pooled_shrinkage=self.shrinkage_), statistics)


class DecisionBoundaryFeatures(EigenProjection):
    """Project on the directions normal to the Gaussian decision boundaries.

    Samples of each pair of classes are joined across the boundary, and the unit normals n at
    the crossings are collected. The features are the eigenvectors of the mean of nnᵀ. Unlike
    DA, this sees differences in covariance, and can give more than n_classes − 1 features.

    Parameters
    ----------
    n_components : int or None, default=None
        None means the fewest that hold 99% of the eigenvalues' sum.
    completion : {"random", "largest_variance", "smallest_variance"} or None, default=None
        How to choose directions past the rank: at random, or by their variance within
        classes. None refuses to go past the rank.
    priors : array-like of shape (n_classes,) or None, default=None
        Weights of the classes' boundaries. None means equal priors.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class. None means the sample covariance; a class
        for which that is singular is refused.
    random_state : int, RandomState or None, default=0
        Seeds the random completion.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
    eigenvalues_ : ndarray of shape (rank_,)

    References
    ----------
    Lee, C. and Landgrebe, D. A. (1993). Feature extraction based on decision boundaries. IEEE
    Trans. Pattern Analysis and Machine Intelligence 15(4).

    Examples
    --------
    >>> DecisionBoundaryFeatures(2).fit(X, y).components_.shape
    (2, 4)
    """

    _extractor = "db"


class NonparametricWeightedFeatures(EigenProjection):
    """NWFE (Kuo & Landgrebe, 2004): discriminant directions from local means.

    The scatters are those of each sample about its local mean in each class, weighted towards
    the samples that lie close to it. No class covariance is inverted, and the number of
    features is not bound by the number of classes.

    Parameters
    ----------
    n_components : int or None, default=None
        None means the fewest that hold 99% of the eigenvalues' sum, but at most half as many
        as the smallest class has samples, so that a classifier can follow.
    completion, priors, random_state
        As for `DecisionBoundaryFeatures`.
    covariance_estimator : estimator or None, default=None
        Estimates each class's within scatter from its weighted local residuals. None shrinks
        the pooled one halfway to its diagonal, as published.

    Attributes
    ----------
    components_ : ndarray of shape (n_components_, n_features)
    eigenvalues_ : ndarray of shape (rank_,)

    References
    ----------
    Kuo, B.-C. and Landgrebe, D. A. (2004). Nonparametric weighted feature extraction for
    classification. IEEE Trans. Geoscience and Remote Sensing 42(5).

    Examples
    --------
    >>> NonparametricWeightedFeatures(3).fit(X, y).transform(X).shape
    (48, 3)
    """

    _extractor = "nwfe"
