"""The description of a chain, and its presets. Only light imports, so `--help` can list them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from hyperpursuit.core.echo import EchoStep
    from hyperpursuit.core.statistics import Regulariser
    from hyperpursuit.elliptical import Form


@dataclass(frozen=True)
class Chain:
    """Projection pursuit, an extractor, a classifier and ECHO. Only the classifier is required.

    The defaults are those of the scikit-learn estimators.
    """

    # Projection pursuit, DBFE and NWFE measure lengths across bands, and so depend on each band's
    # unit, unless the bands are first divided by their standard deviations.
    standardise: bool = False
    pursuit: bool = False
    extractor: str | None = None  # "da", "db" or "nwfe"
    classifier: str = "moments"  # A key of core.classifiers.CLASSIFIERS.
    echo: "EchoStep | None" = None

    # How many features the last stage keeps. With None, each stage finds its own number, which
    # `max_features` caps. Projection pursuit always runs up to that cap.
    features: int | None = None
    max_features: int | None = None
    eigenvalue_share: float = 0.99  # DBFE and NWFE keep this share of their eigenvalues' sum.
    completion: str | None = None  # Chooses the features past an extractor's rank.
    random_state: Any = None  # A RandomState, for the random completion.

    regulariser: "Regulariser | None" = None  # None gives sample covariances.
    regularise_classifier: bool = True
    pooled_shrinkage: float | None = None  # Of DA. None shrinks only if samples are few.
    priors: Any = None

    search: str = "top-down"
    candidates: str = "multispec"
    refine: bool = False

    form: "Form | None" = None  # The classifier's elliptical form, where it has a choice.
    threshold: float | None = None


# The number of features in both experiments of Jimenez & Landgrebe.
PAPER_FEATURES = 22
# Their DA is the textbook one, and their classifier is never regularised.
PAPER = Chain(max_features=PAPER_FEATURES, pooled_shrinkage=0, regularise_classifier=False)


class Method(NamedTuple):
    """A choice of `classify`. `auto` is the one that is no chain."""

    description: str
    chain: Chain | None


_ANY_UNITS = Chain(standardise=True)
_PURSUIT = replace(_ANY_UNITS, pursuit=True, max_features=PAPER_FEATURES)
METHODS = {
    "auto": Method("an ensemble that your labels weigh, with nothing to tune", None),
    "da": Method("discriminant analysis (LDA features), then QDA", Chain(extractor="da")),
    "db": Method(
        "decision boundary features, then QDA",
        replace(_ANY_UNITS, extractor="db", max_features=PAPER_FEATURES),
    ),
    "ppda": Method("projection pursuit, then as da", replace(_PURSUIT, extractor="da")),
    "ppdb": Method("projection pursuit, then as db", replace(_PURSUIT, extractor="db")),
    "pp": Method("projection pursuit, then QDA", _PURSUIT),
    "nwfe": Method(
        "nonparametric weighted features, then QDA", replace(_ANY_UNITS, extractor="nwfe")
    ),
    "ml": Method("Gaussian maximum likelihood (QDA) on all the bands", Chain()),
}
COVARIANCES = ("sample", "looc")
