"""The maximum likelihood classifiers: Gaussian, and with Haralick's elliptical forms."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin

from hyperpursuit.core.chain import fit_classifier
from hyperpursuit.core.presets import Chain
from hyperpursuit.core.statistics import ClassStatistics, class_statistics
from hyperpursuit.elliptical import Form, PearsonVII
from hyperpursuit.errors import InputError
from hyperpursuit.estimators.covariance import regulariser_of
from hyperpursuit.estimators.validation import fitting, pixels_to_score, training_data
from hyperpursuit.kernels.constants import NO_DATA
from hyperpursuit.kernels.mahalanobis import not_finite, require_finite


class _LikelihoodClassifier(ClassifierMixin, BaseEstimator):
    """Everything but the choice of each class's distribution."""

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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit each class's distribution, to pixels X (n_samples, n_features) of the classes y."""
        with fitting(self):
            chain = Chain(priors=self.priors, regulariser=regulariser_of(self.covariance_estimator))
            statistics = class_statistics(*training_data(self, X, y), chain.regulariser)
            self._fit(chain, statistics)
            self.classes_, self.bands_ = statistics.classes, statistics.bands
            self.means_, self.priors_ = self.scores_.means, self.scores_.priors
            if self.threshold is not None:
                self.output_labels()  # Refuses a clashing reject_label now, not in predict.
        return self

    def _fit(self, chain: Chain, statistics: ClassStatistics) -> None:
        self.scores_ = fit_classifier(chain, statistics)
        self.covariances_, self.intercepts_ = statistics.covariances, self.scores_.intercepts

    def mahalanobis(self, X: ArrayLike) -> np.ndarray:
        """Return the squared distances D, of shape (n_samples, n_classes)."""
        pixels = self._pixels(X)
        distances = self.scores_.distances(pixels)
        require_finite(distances)
        return distances

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return each sample's class, or `reject_label` if it lies past the threshold."""
        pixels = self._pixels(X)
        decisions = self.scores_.classify(pixels, self.threshold)
        if decisions.min() == NO_DATA:
            raise not_finite()
        return (self.output_labels() if self.threshold else self.classes_).take(decisions)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return each class's log density times prior, up to a constant; of two, the log odds."""
        scores = self._log_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the log posteriors, on which the threshold has no effect."""
        return special.log_softmax(self._log_scores(X), axis=1)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the posteriors, on which the threshold has no effect."""
        return special.softmax(self._log_scores(X), axis=1)

    def output_labels(self) -> np.ndarray:
        """Return the classes, followed by the reject label."""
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

    def _log_scores(self, X: ArrayLike) -> np.ndarray:
        distances = self.mahalanobis(X)
        return self.scores_.log_scores(distances)


class GaussianClassifier(_LikelihoodClassifier):
    """Maximum likelihood, or QDA: choose the class c with the largest ln Pc − ½·ln|Σc| − ½·Dc(x).

    Dc is the squared Mahalanobis distance. Covariances have the divisor N − 1.

    Parameters
    ----------
    threshold : float in (0, 1) or None, default=None
        Reject the samples that lie in this outermost share of their winning class's normal
        distribution. The paper's "2% threshold" is 0.02.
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

    References
    ----------
    Jimenez, L. O. and Landgrebe, D. A. (1998). Supervised classification in high-dimensional
    space. IEEE Trans. Systems, Man, and Cybernetics, Part C 28(1).

    Examples
    --------
    >>> model = GaussianClassifier(threshold=0.02).fit([[0], [1], [8], [9]], [1, 1, 2, 2])
    >>> model.predict([[0.5], [4], [8.5]]).tolist()
    [1, -1, 2]
    """


class EllipticalClassifier(_LikelihoodClassifier):
    """Choose the class c with the largest Pc·|Ac|^½·f(u), where u² = (x − mc)ᵀAc(x − mc).

    Parameters
    ----------
    form : "fit" or Form, default="fit"
        "fit" is Pearson VII, a Student t, with one shape for all classes, fitted by maximum
        likelihood. Any form of `hyperpursuit.elliptical` is scaled to each class's covariance.
    threshold : float in (0, 1) or None, default=None
        Reject the samples that lie in this outermost share of the form's own radial distribution.
    reject_label, priors, covariance_estimator
        As for `GaussianClassifier`. With a `covariance_estimator`, the shape and a common scale
        are fitted to held-out training samples.

    Attributes
    ----------
    form_ : Form
    covariances_ : ndarray of shape (n_classes, n_bands, n_bands)
        Σc, of the fitted distributions. A Student t of 2 or fewer degrees of freedom has no
        covariance, and then this is its scale matrix.
    classes_, priors_, bands_, means_, intercepts_
        As for `GaussianClassifier`. `mahalanobis` returns u².

    References
    ----------
    Haralick, R. M. (1977). Pattern discrimination using ellipsoidally symmetric multivariate
    density functions. Pattern Recognition 9.

    Examples
    --------
    >>> model = EllipticalClassifier().fit(X, y)
    >>> type(model.form_).__name__, model.score(X, y)
    ('PearsonVII', 1.0)
    """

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

    def _fit(self, chain: Chain, statistics: ClassStatistics) -> None:
        given = self.form if isinstance(self.form, Form) else None
        chain = replace(chain, classifier="moments" if given else "student-t", form=given)
        self.scores_ = scores = fit_classifier(chain, statistics)
        form, n = scores.form, len(scores.bands)
        if isinstance(form, PearsonVII) and form.m <= n / 2 + 1:
            scale = 1 / (2 * form.m - n)
        else:
            scale = form.covariance_scale(n)
        factors = np.linalg.inv(scores.whiteners)
        self.form_, self.covariances_ = form, scale * factors @ factors.swapaxes(1, 2)
        self.intercepts_ = scores.intercepts - n / 2 * np.log(scale)
