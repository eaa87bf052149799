"""The paper's chains as methods: feature extraction, Gaussian classes, and perhaps ECHO."""

from functools import partial

import numpy as np

from hyperpursuit.core.directions import Directions
from hyperpursuit.core.discriminant import discriminant_directions, needed_shrinkage
from hyperpursuit.core.echo import EchoStep
from hyperpursuit.core.labels import Training
from hyperpursuit.core.looc import leave_one_out_covariances
from hyperpursuit.core.model import Model
from hyperpursuit.core.scores import moment_scores
from hyperpursuit.core.settings import Settings
from hyperpursuit.core.statistics import (
    ClassStatistics,
    Regulariser,
    class_statistics,
)
from hyperpursuit.errors import InputError, SingularCovarianceError
from hyperpursuit.kernels.threads import one_blas_thread

# The number of features in both of the paper's experiments.
_PAPER_FEATURES = 22


@one_blas_thread()
def fit_chain(training: Training, settings: Settings) -> Model:
    regulariser = leave_one_out_covariances if settings.covariance == "looc" else None
    moments = partial(class_statistics, labels=training.members, regulariser=regulariser)
    try:
        components, features = np.eye(len(training.bands)), training.spectra
        stage = settings.method.removeprefix("pp")
        if settings.method.startswith("pp"):
            components = _pursue(moments(features), None if stage else settings.features)
            features = training.spectra @ components.T
        if stage in ("da", "db", "nwfe"):
            found, natural = _extract(stage, moments(features), regulariser)
            if (settings.features or 0) > found.rank:
                raise InputError(
                    f"The method {settings.method} finds {found.rank} feature(s) here, not "
                    f"{settings.features}. Lower --features."
                )
            components = found.components(settings.features or max(natural, 1)) @ components
            features = training.spectra @ components.T
        scores = moment_scores(moments(features))
    except SingularCovarianceError as error:
        if error.label is None:
            raise
        fewer = "" if settings.method in ("ml", "db") else "lower --features, "
        raise InputError(
            f"Class {training.classes[error.label]} is too small or too uniform for the method "
            f"{settings.method}: its {error.count} training pixels give a singular covariance.\n"
            f"Label more pixels, {fewer}or use --covariance looc or --method auto."
        ) from error
    step = EchoStep() if settings.echo else None
    centre = np.zeros(len(training.bands))
    return Model(training.bands, centre, components, (scores,), 1.0, settings.threshold, step)


# The extractors are imported on use, as DA, the quickest, would wait for the others' libraries.


def _pursue(statistics: ClassStatistics, count: int | None) -> np.ndarray:
    from hyperpursuit.core.pursuit.projection import pursue

    return pursue(statistics, count or min(_PAPER_FEATURES, statistics.max_rank)).components


def _extract(
    stage: str, statistics: ClassStatistics, regulariser: Regulariser | None
) -> tuple[Directions, int]:
    """Return the directions, and how many of them to keep by default."""
    if stage == "da":
        found = discriminant_directions(statistics, needed_shrinkage(statistics))
        return found, found.rank
    if stage == "db":
        from hyperpursuit.core.decision_boundary import boundary_directions

        found = boundary_directions(statistics)
        return found, min(found.count_for_share(), _PAPER_FEATURES)
    from hyperpursuit.core.nwfe import weighted_count, weighted_directions

    found = weighted_directions(statistics, None, regulariser)
    return found, weighted_count(found)
