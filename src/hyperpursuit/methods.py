"""Fit the method that a user names: `auto`, or one of the chains."""

from dataclasses import replace
from functools import partial
from numbers import Integral, Real

import numpy as np

from hyperpursuit.auto.fit import AutoFit
from hyperpursuit.core.chain import fit_chain
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Labels
from hyperpursuit.core.looc import leave_one_out_covariances
from hyperpursuit.core.model import Model, Refit
from hyperpursuit.core.presets import COVARIANCES, METHODS
from hyperpursuit.core.scene import Progress, Scene, silently
from hyperpursuit.errors import InputError, SingularCovarianceError
from hyperpursuit.kernels.threads import one_blas_thread


class Fitter:
    """A method and its options, which are those of `classify`, checked before any work."""

    def __init__(
        self,
        method: str = "auto",
        spatial: bool = True,
        features: int | None = None,
        covariance: str = "sample",
        threshold: float | None = None,
        echo: bool = False,
    ) -> None:
        if method not in METHODS or covariance not in COVARIANCES:
            raise InputError(f"Choose a `method` of {[*METHODS]}, a `covariance` of {COVARIANCES}.")
        for name, value in (("spatial", spatial), ("echo", echo)):
            if not isinstance(value, bool | np.bool_):
                raise InputError(f"`{name}` is {value!r}. Give True or False.")
        chain = METHODS[method].chain
        if not chain and (features, covariance, threshold, echo) != (None, "sample", None, False):
            raise InputError(
                "The method auto takes no `features`, `covariance`, `threshold` or `echo`. "
                'Name a chain, such as `method="ppda"`.'
            )
        if echo and not spatial:
            raise InputError("`echo` uses neighbours, and `spatial=False` forbids that. Drop one.")
        if threshold is not None and not (isinstance(threshold, Real) and 0 < float(threshold) < 1):
            raise InputError("`threshold` is a share between 0 and 1. The paper's 2% is 0.02.")
        if features is not None and not (isinstance(features, Integral) and features >= 1):
            raise InputError(f"`features` is {features!r}. Give a whole number, 1 or more.")
        if features and chain and not (chain.pursuit or chain.extractor):
            raise InputError(f"The method {method} uses all the bands. Drop `features`.")
        self._name, self._spatial, self._covariance = method, bool(spatial), covariance
        self._chain = chain and replace(
            chain,
            features=features,
            regulariser=leave_one_out_covariances if covariance == "looc" else None,
            threshold=threshold,
            echo=EchoStep() if echo else None,
        )

    @property
    def full_rank(self) -> bool:
        """Whether it estimates each class's covariance in all the bands."""
        return self._name in ("ml", "db")

    def __call__(self, scene: Scene, training: Labels, progress: Progress = silently) -> Model:
        """Fit to labels whose spectra have been gathered."""
        return self.prepared(scene, training, progress)(None)

    def prepared(self, scene: Scene, training: Labels, progress: Progress = silently) -> Refit:
        """Do all the reading that fits to these labels, or to parts of them, need."""
        if self._chain is None:
            return AutoFit(scene, training, self._spatial, progress).model
        return partial(self._refit_chain, training, self._fit_chain(training))

    def _refit_chain(self, training: Labels, whole: Model, kept: np.ndarray | None) -> Model:
        return whole if kept is None else self._fit_chain(training.subset(kept))

    @one_blas_thread()
    def _fit_chain(self, training: Labels) -> Model:
        chain = self._chain
        assert chain is not None
        try:
            components, scores = fit_chain(chain, training.spectra, training.class_index)
        except SingularCovarianceError as error:
            if error.label is None:
                raise
            fewer = "" if self.full_rank else "lower `features`, "
            needed = error.n_features + 1
            more = f"at least {needed} pixels" if error.count < needed else "more varied pixels"
            named = SingularCovarianceError(
                f"Class {training.legend.short_titles[error.label]} is too small or too uniform "
                f"for the method {self._name}: its {error.count} training pixels give a singular "
                f'covariance.\nLabel {more}, {fewer}or use `covariance="looc"` or '
                '`method="auto"`.'
            )
            named.label = error.label
            raise named from error
        method = {
            "name": self._name,
            "features": len(components),
            "covariance": self._covariance,
            "threshold": chain.threshold,
            "echo": chain.echo is not None,
        }
        return Model(
            training.bands, np.zeros(len(training.bands)), components, (scores,), training.legend,
            method, threshold=chain.threshold, spatial=chain.echo,
        )  # fmt: skip
