"""Lists of bands as users write them, such as 104-108,220."""

import re
from collections.abc import Sequence

import numpy as np

from hyperpursuit.errors import InputError


def parse_bands(listed: str | Sequence[int]) -> list[int]:
    """Return the bands, counted from 0, of a text or of numbers that count from 1."""
    text = listed if isinstance(listed, str) else ",".join(map(str, np.ravel(listed)))
    bands: list[int] = []
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[-–]\s*", "-", text.strip("[] "))):
        ends = re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", part)
        if not ends or not 0 < int(ends[1]) <= int(ends[2] or ends[1]):
            raise InputError(
                f"In `drop_bands`, {part!r} is not a band from 1 up, or a rising range."
            )
        bands += range(int(ends[1]) - 1, int(ends[2] or ends[1]))
    return bands


def band_ranges(bands: Sequence[int] | np.ndarray) -> str:
    """Write bands that count from 0 as users count them."""
    runs = np.split(np.add(bands, 1), np.flatnonzero(np.diff(bands) > 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
