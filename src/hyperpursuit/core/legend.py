"""The number, name and colour of each class."""

import colorsys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Colour = tuple[int, int, int]

# Paul Tol's "muted" and "light" palettes, which are colour-blind safe.
_PALETTE = (
    "DDCC77", "CC6677", "88CCEE", "332288", "44AA99", "999933", "117733", "882255",
    "AA4499", "EE8866", "77AADD", "FFAABB", "BBCC33", "666666", "663300", "CCEEBB",
)  # fmt: skip


class Legend(NamedTuple):
    """In the order of the model's classes. A class with no name has an empty one."""

    numbers: list[int]
    names: list[str]
    colours: list[Colour]

    @property
    def blank(self) -> int:
        """What a map holds where it has no class: 0, unless that is a class."""
        return (
            next(n for n in (0, 255, *range(65_535, 0, -1)) if n not in self.numbers)
            if 0 in self.numbers
            else 0
        )

    @property
    def titles(self) -> list[str]:
        return [name or f"Class {n}" for n, name in zip(self.numbers, self.names, strict=True)]

    @property
    def short_titles(self) -> list[str]:
        """What follows the word "class" in a message."""
        return [name or str(n) for n, name in zip(self.numbers, self.names, strict=True)]

    @property
    def named(self) -> dict[int, str]:
        return {n: name for n, name in zip(self.numbers, self.names, strict=True) if name}


def legend_of(
    numbers: list[int], names: Mapping[int, str], colours: Mapping[int, Sequence[int]]
) -> Legend:
    """Keep the labels' own colours if they tell the classes apart."""
    own = [(c[0], c[1], c[2]) for number in numbers if (c := colours.get(number))]
    shown = own if len(set(own)) == len(numbers) else class_colours(len(numbers))
    return Legend(numbers, [names.get(number, "") for number in numbers], shown)


def class_colours(count: int) -> list[Colour]:
    """Return distinct colours. Past the palette, hues step by the golden angle."""
    colours = [tuple(bytes.fromhex(code)) for code in _PALETTE[:count]]
    for index in range(len(colours), count):
        shade = colorsys.hls_to_rgb(index * 0.618034 % 1, 0.35 + 0.15 * (index % 3), 0.7)
        colours.append(tuple(round(255 * part) for part in shade))
    return [(red, green, blue) for red, green, blue in colours]
