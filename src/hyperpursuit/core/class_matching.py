"""Tell which classes of two sets of labels are the same: by name, if both have names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from hyperpursuit.core.labels import Labels, labels_at, undisputed
from hyperpursuit.core.legend import Legend, class_colours
from hyperpursuit.errors import InputError


def renumbered(
    test: Labels, trained: Legend, by_name: bool, kinds: tuple[str, str] = ("test", "training")
) -> Labels:
    """Give test labels the numbers of the `trained` classes, which are ours if `by_name`."""
    known = dict(zip(trained.numbers, trained.names, strict=True))
    numbers = _numbers_among(known, by_name, test)
    if not known.keys() & numbers and any(test.legend.names):
        raise InputError(
            f"The {kinds[0]} classes, such as {test.legend.titles[0]!r}, share no name with the "
            f"{kinds[1]} classes, such as {trained.titles[0]!r}. Name them alike."
        )
    if numbers == test.legend.numbers:
        return test
    return labels_at(
        test.shape, test.positions, np.take(numbers, test.class_index),
        dict(zip(numbers, test.legend.names, strict=True)), files=test.files, notes=test.notes,
    )  # fmt: skip


def merged(parts: Sequence[Labels]) -> Labels:
    """Join several files' labels of one scene. The first file with numbers of its own sets them."""
    known: dict[int, str] = {}
    colours: dict[int, Sequence[int]] = {}
    filled = sorted(filter(None, parts), key=lambda part: part.numbered_by_name)
    by_name, each = filled[0].numbered_by_name, []
    if by_name:  # As if they were one file.
        names = {name.casefold(): name for part in filled[::-1] for name in part.legend.names}
        known = {number: names[key] for number, key in enumerate(sorted(names), start=1)}
    for part in filled:
        numbers = _numbers_among(known, by_name, part) if known else part.legend.numbers
        for number, name in zip(numbers, part.legend.names, strict=True):
            known[number] = known.get(number) or (
                "" if name == str(number) and not by_name else name
            )
        if part.legend.colours != class_colours(len(numbers)):
            colours = dict(zip(numbers, part.legend.colours, strict=True)) | colours
        each.append(np.take(numbers, part.class_index))
    labels = undisputed(
        parts[0].shape, np.concatenate([part.positions for part in filled]), np.concatenate(each),
        known, colours, [note for part in parts for note in part.notes],
    )  # fmt: skip
    files = [file for part in parts for file in part.files]
    return replace(labels, files=files, numbered_by_name=by_name)


def _numbers_among(known: Mapping[int, str], by_name: bool, labels: Labels) -> list[int]:
    """Return the number of each class among the `known` ones, or a free one if it is new."""
    own = labels.legend
    found = {} if by_name else {key: n for n in known for key in (str(n), f"class {n}")}
    found |= {name.casefold(): number for number, name in known.items() if name}
    matches = [found.get(title.casefold()) for title in own.short_titles]
    unnamed = [match for match, name in zip(matches, own.names, strict=True) if not name]
    only_names = labels.numbered_by_name and not any(known.values()) and set(matches) == {None}
    if only_names or (by_name and None in unnamed):
        raise InputError(
            "Of two sets of labels, one has class names and the other numbers. "
            "Label both in the same way."
        )
    numbers, spare = [], max([*known, *(() if labels.numbered_by_name else own.numbers)])
    for number, name, match in zip(own.numbers, own.names, matches, strict=True):
        taken = labels.numbered_by_name or (name and known.get(number)) or number in matches
        if match is None and taken:
            match = spare = spare + 1
        numbers.append(number if match is None else match)
    return numbers
