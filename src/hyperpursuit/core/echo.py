"""ECHO (Kettig & Landgrebe, 1976), as a spatial step that carries its state from row to row.

A field's class is known only once the field ends. So a strip's pixels first get codes: a
decision, or the number of a field that is still open. Only the open fields stay in memory.
"""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import IO

import numpy as np
from scipy import special

from hyperpursuit.core.scores import ClassScores
from hyperpursuit.errors import InputError
from hyperpursuit.kernels.constants import NO_DATA
from hyperpursuit.kernels.echo import NO_FIELD, grow_fields


@dataclass(frozen=True)
class EchoStep:
    """The settings. The defaults are those of the authors' program, MultiSpec."""

    cell_width: int = 2
    homogeneity: float = 0.02
    annexation: float = 2.0

    def __post_init__(self) -> None:
        if not isinstance(self.cell_width, Integral) or self.cell_width < 1:
            raise InputError(f"cell_width must be a positive integer, not {self.cell_width!r}.")
        if not (0 <= self.homogeneity < 1 and self.annexation >= 0):
            raise InputError("homogeneity must lie in [0, 1), and annexation must not be negative.")

    def decide(
        self,
        strips: Iterable[np.ndarray],
        scores: ClassScores,
        threshold: float | None,
        columns: int,
        spool: IO[bytes] | None = None,
    ) -> Iterator[np.ndarray]:
        """Yield the decisions (rows, columns) of each strip, once all have been read.

        A strip is D (pixels, classes) of whole rows: a whole number of cells, but for the last.
        The codes wait in `spool`, or else in memory.
        """
        n, width, n_classes = self.cell_width**2, int(self.cell_width), len(scores.means)
        limits = (
            self.annexation * n * np.log(10),
            *(special.chdtri(n * len(scores.bands), p or 0) for p in (self.homogeneity, threshold)),
            scores.limit(threshold),
        )
        last_row = np.full(columns // width, NO_FIELD, np.int32)
        open_totals, spool = np.empty((0, n_classes)), spool or io.BytesIO()
        # For each strip, its size, and the codes that the fields open before it have after it.
        sizes: list[int] = []
        fates = []
        for distances in strips:
            planes = np.ascontiguousarray(distances.T).reshape(n_classes, -1, columns)
            codes, fate, open_totals = grow_fields(
                planes, scores.intercepts, width, limits, last_row, open_totals, not sizes
            )
            sizes.append(spool.write(codes.data))
            fates.append(fate)
        settled = np.arange(NO_DATA, n_classes, dtype=np.int16)
        tables = [np.append(settled, open_totals.argmax(axis=1).astype(np.int16))]
        for fate in fates[:0:-1]:
            tables.append(np.append(settled, tables[-1][fate - NO_DATA]))
        spool.seek(0)
        for table, size in zip(reversed(tables), sizes, strict=True):
            codes = np.frombuffer(spool.read(size), np.int32).reshape(-1, columns)
            yield table.take(codes - NO_DATA)
