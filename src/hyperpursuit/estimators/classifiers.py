"""The maximum likelihood classifiers: Gaussian, and with Haralick's elliptical forms."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils._param_validation import Interval, StrOptions

from hyperpursuit.core.scores import NO_DATA, ClassScores, moment_scores
from hyperpursuit.core.statistics import ClassStatistics
from hyperpursuit.core.student_t import pearson_scores
from hyperpursuit.elliptical import Form
from hyperpursuit.errors import InputError
from hyperpursuit.estimators.training import (
    COVARIANCE_ESTIMATOR,
    PRIORS,
    pixels_to_score,
    regulariser_of,
    training_statistics,
)
from hyperpursuit.kernels.mahalanobis import not_finite, require_finite
from hyperpursuit.kernels.threads import one_blas_thread


class _LikelihoodClassifier(ClassifierMixin, BaseEstimator):
    """Everything but the choice of each class's law."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "threshold": [Interval(Real, 0, 1, closed="neither"), None],
        "reject_label": [Real, str, None],
        "priors": PRIORS,
        "covariance_estimator": COVARIANCE_ESTIMATOR,
    }

    def __init__(
        self,
        threshold: float | None = None,
        *,
        reject_label: float | str | None = None,
        priors: ArrayLike | None = None,
        covariance_estimator: Any = None,
    ) -> None:
        self.threshold = threshold
        self.reject_label = reject_label
        self.priors = priors
        self.covariance_estimator = covariance_estimator

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Estimate each class's law."""
        statistics = training_statistics(self, X, y)
        self.scores_ = scores = self._fit_laws(statistics)
        self.classes_, self.covariances_ = statistics.classes, statistics.covariances
        self.bands_, self.means_ = scores.bands, scores.means
        self.priors_, self.intercepts_ = scores.priors, scores.intercepts
        self.output_labels()  # Refuses a clashing reject_label now rather than at predict.
        return self

    def mahalanobis(self, X: ArrayLike) -> np.ndarray:
        """Return the squared distances D, of shape (n_samples, n_classes)."""
        pixels = self._pixels(X)
        distances = self.scores_.distances(pixels)
        require_finite(distances)
        return distances

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return each sample's class, or `reject_label` if it lies past the threshold."""
        pixels = self._pixels(X)
        return self.labels_of(self.scores_.classify(pixels, self.threshold))

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the log posteriors, on which the threshold has no effect."""
        distances = self.mahalanobis(X)
        return special.log_softmax(self.scores_.log_scores(distances), axis=1)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the posteriors, on which the threshold has no effect."""
        distances = self.mahalanobis(X)
        return self.scores_.posteriors(distances)

    def labels_of(self, decisions: np.ndarray) -> np.ndarray:
        """Turn class indices into labels, and −1 into the reject label."""
        if decisions.min() == NO_DATA:
            raise not_finite()
        return self.output_labels().take(decisions)

    def output_labels(self) -> np.ndarray:
        """Return the classes, followed by the reject label if there is a threshold."""
        if self.threshold is None:
            return self.classes_
        named = isinstance(self.classes_[0], str)
        label = self.reject_label
        if label is None:
            label = "rejected" if named else -1
        if isinstance(label, str) != named or label in self.classes_.tolist():
            raise InputError(
                f"reject_label is {label!r}, but must be a {'string' if named else 'number'} "
                "that is not one of the classes. Pass another."
            )
        return np.append(self.classes_, label)

    def _pixels(self, X: ArrayLike) -> np.ndarray:
        pixels = pixels_to_score(self, X)
        if len(self.bands_) < pixels.shape[1]:
            require_finite(np.delete(pixels, self.bands_, axis=1))
        return pixels

    def _fit_laws(self, statistics: ClassStatistics) -> ClassScores:
        raise NotImplementedError


class GaussianClassifier(_LikelihoodClassifier):
    """Choose the class c with the largest ln Pc − ½·ln|Σc| − ½·Dc(x).

    Dc is the squared Mahalanobis distance. Covariances have the divisor N − 1.

    Parameters
    ----------
    threshold : float in (0, 1) or None, default=None
        Reject the samples that lie in this outermost share of their winning class's normal
        law. The paper's "2% threshold" is 0.02.
    reject_label : label or None, default=None
        What `predict` gives a rejected sample, which therefore scores as an error. None means
        -1 for numeric classes and "rejected" for named ones. It must not be a class.
    priors : array-like of shape (n_classes,) or None, default=None
        In the order of `classes_`. None means equal priors.
    covariance_estimator : estimator or None, default=None
        Sets `covariance_` when fitted to one class. None means the sample covariance; a class
        for which that is singular is refused.

    Attributes
    ----------
    classes_, priors_ : ndarray of shape (n_classes,)
    bands_ : ndarray of shape (n_bands,)
        The input features in use: those that vary among the training samples.
    means_ : ndarray of shape (n_classes, n_bands)
    covariances_ : ndarray of shape (n_classes, n_bands, n_bands)
    intercepts_ : ndarray of shape (n_classes,)
        ln Pc − ½·ln|Σc|.

    Examples
    --------
    >>> model = GaussianClassifier(threshold=0.02).fit([[0], [1], [8], [9]], [1, 1, 2, 2])
    >>> model.predict([[0.5], [4], [8.5]]).tolist()
    [1, -1, 2]
    """

    def _fit_laws(self, statistics: ClassStatistics) -> ClassScores:
        return moment_scores(statistics, self.priors)


class EllipticalClassifier(_LikelihoodClassifier):
    """Choose the class c with the largest Pc·|Ac|^½·f(u), where u² = (x − mc)ᵀAc(x − mc).

    Parameters
    ----------
    form : "fit" or Form, default="fit"
        "fit" is Pearson VII, a Student t, with one shape for all classes, fitted by maximum
        likelihood. Any form of `hyperpursuit.elliptical` is scaled to each class's covariance.
    threshold : float in (0, 1) or None, default=None
        Reject the samples that lie in this outermost share of the form's own radial law.
    reject_label, priors, covariance_estimator
        As for `GaussianClassifier`. With a `covariance_estimator`, the shape and a common scale
        are fitted to held-out training samples.

    Attributes
    ----------
    form_ : Form
    classes_, priors_, bands_, means_, covariances_, intercepts_
        As for `GaussianClassifier`. `mahalanobis` returns u².
    """

    _parameter_constraints: ClassVar = {
        **_LikelihoodClassifier._parameter_constraints,
        "form": [StrOptions({"fit"}), Form],
    }

    def __init__(
        self,
        form: Form | str = "fit",
        *,
        threshold: float | None = None,
        reject_label: float | str | None = None,
        priors: ArrayLike | None = None,
        covariance_estimator: Any = None,
    ) -> None:
        super().__init__(
            threshold,
            reject_label=reject_label,
            priors=priors,
            covariance_estimator=covariance_estimator,
        )
        self.form = form

    def _fit_laws(self, statistics: ClassStatistics) -> ClassScores:
        if isinstance(self.form, Form):
            scores = moment_scores(statistics, self.priors, self.form)
        else:
            scores = pearson_scores(statistics, self.priors, regulariser_of(self))
        self.form_ = scores.form
        return scores
