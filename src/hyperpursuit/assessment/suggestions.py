"""Choose the pixels whose labels would teach the most: active learning by facility location.

Each pixel is served by its nearest label, in spectrum and in place. The next label goes where it
shortens those distances most, over the ground that the map is unsure of.
"""

from typing import NamedTuple

import numpy as np

from hyperpursuit.assessment.survey import FULL_DOUBT, Survey
from hyperpursuit.kernels.constants import REJECTED
from hyperpursuit.kernels.threads import one_blas_thread

MOST_POINTS = 1000
# The spread of the pixels' places, beside 1 for that of their spectra. Until there is a model,
# to find every cover matters more than to reach every part of the scene.
_PLACE, _FIRST_PLACE = 0.5, 0.2
# A spectrum is unlike every label at this many times the median distance from the nearest.
_UNLIKE = 4.0
# No distance counts for more than this, so that a few wild pixels do not outweigh a cover.
_FARTHEST = 4.0


class Suggestion(NamedTuple):
    """Classes are places in the labels' legend. A `guess` below 0 is none.

    `share` is that of the ground which lies nearer to it than to any other label or suggestion.
    """

    row: int
    column: int
    guess: int
    rival: int | None
    unlike: bool
    second_of: int | None
    share: float


@one_blas_thread()
def choose(found: Survey, count: int) -> list[Suggestion]:
    """Pick up to `count` of the candidates greedily, best first."""
    pixels, areas, labelled, preview = found
    middle = np.average(pixels["place"], axis=0, weights=areas)
    spread = np.sqrt(np.average(np.sum((pixels["place"] - middle) ** 2, axis=1), weights=areas))
    scale = (_FIRST_PLACE if preview is None else _PLACE) / max(spread, 1)

    def points(some: np.ndarray) -> np.ndarray:
        places = (some["place"] - middle) * scale
        return np.hstack([some["spectrum"], places], dtype=np.float32)

    between = _distances(points(pixels), points(pixels))
    nearest = _distances(points(pixels), points(labelled)).min(axis=1, initial=_FARTHEST)
    spectral, unlike = _distances(pixels["spectrum"], labelled["spectrum"]), _unlike(found)
    doubt = np.where(unlike, FULL_DOUBT, pixels["doubt"])
    weights = (areas * doubt).astype(np.float32)
    # No method can learn a class from one label, so those get their second before all else.
    lone = np.flatnonzero(np.bincount(labelled["guess"])[labelled["guess"]] == 1).tolist()[:count]
    gains = weights @ np.maximum(nearest[:, None] - between, 0)
    picks: list[int] = []
    servers = np.full(len(pixels), -1)
    for turn in range(min(count, len(pixels))):
        # A label that only confirms the map teaches little, however much ground it stands for.
        merit = -spectral[:, lone[turn]] if turn < len(lone) else gains * doubt
        merit[picks] = -np.inf
        picks.append(best := int(merit.argmax()))
        served = np.flatnonzero(between[best] < nearest)
        before, after = nearest[served, None], between[best, served, None]
        gains -= weights[served] @ (before - np.clip(between[served], after, before))
        nearest[served], servers[served] = after[:, 0], turn
    return [
        Suggestion(
            row=int(pixel["place"][0]),
            column=int(pixel["place"][1]),
            guess=int(pixel["guess"]),
            rival=int(pixel["rival"]) if pixel["doubt"] > FULL_DOUBT / 2 else None,
            unlike=bool(unlike[picks[turn]]),
            second_of=int(labelled["guess"][lone[turn]]) if turn < len(lone) else None,
            share=float(areas[servers == turn].sum() / areas.sum()),
        )
        for turn, pixel in enumerate(pixels[picks])
    ]


def _unlike(found: Survey) -> np.ndarray:
    """Return which candidates `auto` rejects, or lie unusually far from every label's spectrum."""
    pixels, areas, labelled, preview = found
    if preview is None:
        return np.zeros(len(pixels), bool)
    gaps = _distances(pixels["spectrum"], labelled["spectrum"]).min(axis=1)
    usual = np.quantile(gaps, 0.5, weights=areas, method="inverted_cdf")
    return (gaps > _UNLIKE * usual) | (pixels["guess"] == REJECTED)


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    squares = first @ (-2 * second.T)
    squares += np.sum(first**2, axis=1)[:, None]
    squares += np.sum(second**2, axis=1)
    return np.sqrt(np.clip(squares, 0, _FARTHEST**2, out=squares), out=squares)
