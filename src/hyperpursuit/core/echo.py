"""ECHO (Kettig & Landgrebe, 1976), as a spatial step that carries its state from row to row.

A field's class is known only once the field ends. So a strip's pixels first get codes: a
decision, or the number of a field that is still open. Only the open fields stay in memory.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy import special

from hyperpursuit.core.scores import NO_DATA, ClassScores
from hyperpursuit.errors import InputError
from hyperpursuit.kernels.echo import NO_FIELD, grow_fields
from hyperpursuit.kernels.threads import ordered_map

# Enough to hide the cost of a call, and little enough to stay in cache.
_STRIP_PIXELS = 32_768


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
        self, distances: np.ndarray, scores: ClassScores, threshold: float | None, columns: int
    ) -> np.ndarray:
        """Return the decisions for an image whose D, one row a pixel, is already at hand."""
        fields = Fields(self, scores, threshold, columns)
        (decisions,) = fields.resolve([fields.push(distances)])
        return decisions

    def classify(
        self,
        image: np.ndarray,
        distances_of: Callable[[np.ndarray], np.ndarray],
        scores: ClassScores,
        threshold: float | None,
    ) -> np.ndarray:
        """Return the decisions for a whole image. `distances_of` turns its pixels into D."""
        rows, columns, depth = image.shape
        step = self.cell_width * max(1, _STRIP_PIXELS // (self.cell_width * columns))
        fields = Fields(self, scores, threshold, columns)
        strips = ordered_map(
            lambda top: distances_of(image[top : top + step].reshape(-1, depth)),
            range(0, rows, step),
        )
        return np.vstack(list(fields.resolve([fields.push(strip) for strip in strips])))


class Fields:
    """The fields of one image, grown from the top down."""

    def __init__(
        self, step: EchoStep, scores: ClassScores, threshold: float | None, columns: int
    ) -> None:
        n = step.cell_width**2
        self._width, self._columns, self._intercepts = (
            int(step.cell_width),
            columns,
            scores.intercepts,
        )
        self._limits = (
            step.annexation * n * np.log(10),
            *(special.chdtri(n * len(scores.bands), p or 0) for p in (step.homogeneity, threshold)),
            scores.limit(threshold),
        )
        self._last_row = np.full(columns // self._width, NO_FIELD, np.int32)
        self._open_totals = np.empty((0, len(scores.means)))
        # For each strip, the codes that the fields open before it have after it.
        self._fates: list[np.ndarray] = []

    def push(self, distances: np.ndarray) -> np.ndarray:
        """Take the D of the next rows, a whole number of cells but at the end; return codes."""
        planes = np.ascontiguousarray(distances.T).reshape(distances.shape[1], -1, self._columns)
        codes, fates, self._open_totals = grow_fields(
            planes, self._intercepts, self._width, self._limits,
            self._last_row, self._open_totals, not self._fates,
        )  # fmt: skip
        self._fates.append(fates)
        return codes

    def resolve(self, strips: Iterable[np.ndarray]) -> Iterable[np.ndarray]:
        """After the last strip, turn each strip's codes into decisions."""
        settled = np.arange(NO_DATA, len(self._intercepts), dtype=np.int16)
        tables = [np.append(settled, self._open_totals.argmax(axis=1).astype(np.int16))]
        for fates in self._fates[:0:-1]:
            tables.append(np.append(settled, tables[-1][fates - NO_DATA]))
        for table, codes in zip(reversed(tables), strips, strict=True):
            yield table.take(codes - NO_DATA)
