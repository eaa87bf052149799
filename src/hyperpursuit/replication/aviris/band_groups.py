"""The band groups that projection pursuit picks, beside the class spectra."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from hyperpursuit.replication.aviris.draws import Draws, Key
from hyperpursuit.replication.aviris.records import Fit
from hyperpursuit.splits import Scene


def band_groups(
    scene: Scene, draws: Sequence[Draws], fits: Sequence[Mapping[Key, Fit]]
) -> pd.DataFrame:
    """Return the first draw's spectra, groups and weights, and how often all draws cut where."""
    parts, bands = [], np.arange(1, scene.cube.shape[2] + 1)
    for number, (own, own_fits) in enumerate(zip(draws, fits, strict=True), start=1):
        pursuits = [
            fit.pursuit for key, fit in own_fits.items() if key[0] == own.first[0] and fit.pursuit
        ]
        spectra = zip(own.names, own.training_classes(scene), strict=True)
        series: list[tuple[str, str | None, np.ndarray]]
        series = [("spectrum", name, pixels.mean(axis=0)) for name, pixels in spectra]
        series += [
            ("group", None, np.searchsorted(pursuits[0].groups[:, 1], bands) + 1),
            ("weight", None, pursuits[0].components.sum(axis=0)),
            (
                "cut_after",
                None,
                np.mean([np.isin(bands, p.groups[:-1, 1]) for p in pursuits], axis=0),
            ),
        ]
        head = {"experiment": number, "classes": len(own.names)}
        parts += [
            pd.DataFrame(
                head | {"quantity": quantity, "class": name, "band": bands, "amount": values}
            )
            for quantity, name, values in series
        ]
    return pd.concat(parts)
