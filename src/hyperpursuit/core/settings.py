"""The choice of a method. This imports nothing heavy, so that `--help` can list them."""

from dataclasses import dataclass

from hyperpursuit.errors import InputError

METHODS = {
    "auto": "picks its own settings, and uses neighbours",
    "da": "discriminant analysis, then Gaussian maximum likelihood (ML)",
    "db": "decision boundary features, then ML",
    "ppda": "projection pursuit, then as da",
    "ppdb": "projection pursuit, then as db",
    "pp": "projection pursuit, then ML",
    "nwfe": "nonparametric weighted features, then ML",
    "ml": "ML on all the bands",
}
COVARIANCES = ("sample", "looc")


@dataclass(frozen=True)
class Settings:
    """`spatial` is for `auto` alone, and the others after it are for the chains alone."""

    method: str = "auto"
    spatial: bool = True
    features: int | None = None
    covariance: str = "sample"
    threshold: float | None = None
    echo: bool = False

    def __post_init__(self) -> None:
        if self.method not in METHODS or self.covariance not in COVARIANCES:
            raise InputError(f"Choose a method of {[*METHODS]} and a covariance of {COVARIANCES}.")
        chain_options = self.features, self.covariance, self.threshold, self.echo
        if self.method == "auto" and chain_options != (None, "sample", None, False):
            raise InputError(
                "The method auto takes no --features, --covariance, --threshold or --echo. "
                "Name a chain, such as --method ppda."
            )
        if self.echo and not self.spatial:
            raise InputError("--echo uses neighbours, and --no-spatial forbids that. Drop one.")
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise InputError("--threshold is a share between 0 and 1. The paper's 2% is 0.02.")
        if self.features is not None and (self.features < 1 or self.method == "ml"):
            raise InputError("--features must be at least 1, and the method ml takes none.")
