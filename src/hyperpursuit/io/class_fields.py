"""Find the class of each shape: in a field, in a pair of fields, or in its layer's name."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from hyperpursuit.core.labels import MAX_LABEL, require_class_numbers
from hyperpursuit.errors import InputError
from hyperpursuit.io.choice import choose
from hyperpursuit.io.layers import TABLE_SUFFIXES, Layer

# The `class_field` that takes each layer or folder for a class.
_LAYER = "layer"
# These match a field's name in lower case, without spaces or punctuation.
_CLASS = re.compile(r"(ogr)?(class|label)(name|id|code|value|number|num|no)?")
_OWN = re.compile(r"(ogr)?class")
_NUMBER = re.compile(r".*(id|code|value|number|num|no)|class|label")
_NAME = re.compile(r".*(name|label|class|cover|category|type)")
_ROW_ID = re.compile(r"f?id|objectid|point(id)?")
# Layers with such names are not classes, and must not be read together.
_SPLIT = re.compile(r"(?i).*(?<![a-z])(train(ing)?|test(ing)?|valid(ation)?)(?![a-z])")
# Fields that say nothing of a class, and those that GDAL gives to every KML and GPX file.
_OTHER = re.compile(
    r"f?id|objectid|name|desc.*|notes?|comments?|cmt|date|time.*|area|shape.*|begin|end|icon|ele"
    r"|altitudemode|tessellate|extrude|visibility|draworder|snippet"
)


class Classes(NamedTuple):
    """Each shape's class number, -1 where it has none; and the names of the numbers."""

    numbers: np.ndarray
    names: dict[int, str]
    numbered_by_name: bool


def chosen_layers(
    path: str, layers: list[Layer], class_field: str | None, layer: str | None, option: str
) -> tuple[list[Layer], str | None]:
    """Return the layers to read, and their class field if that is settled by the choice."""
    names = {found.name: found.name for found in layers}
    if path.lower().endswith(".gpx") and "waypoints" in names:
        layer = layer or "waypoints"  # A GPS unit also logs the way between them.
    is_split = any(_SPLIT.match(name) for name in names) and class_field != _LAYER
    if layer is None and len(names) > 1 and not is_split:
        folders = path.lower().endswith((".kml", ".kmz", ".xml"))
        if class_field == _LAYER or (folders and class_field):
            return layers, class_field
        columns = [_columns([found]) for found in layers]
        classes = [[c for name, c in table.items() if _is(_CLASS, name)] for table in columns]
        if any(any(column) for own in classes for column in own):
            if folders or all(own and len(set(own[0]) - {""}) == 1 for own in classes):
                return layers, class_field
        elif not class_field and (folders or _only_remarks(columns)):
            _refuse_if_names_recur(path, columns)
            return layers, _LAYER
    how = f'{option}, or take each for a class with `class_field="{_LAYER}"`'
    layer = choose(path, "layer", names, layer, how)
    return [found for found in layers if found.name == layer], class_field


def classes_of(
    path: str,
    layers: list[Layer],
    class_field: str | None,
    unlabelled: Sequence[float],
    alone: bool,
) -> Classes:
    """Number the classes of all the layers' shapes. Names alone are numbered alphabetically."""
    columns = _columns(layers)
    if class_field == _LAYER and _LAYER not in columns:
        columns = {_LAYER: [_text(layer.name) for layer in layers for _ in layer.shapes]}
    if (
        not alone
        and str(class_field).lower() not in map(str.lower, columns)
        and any(_is(_OWN, name) for name in columns)
    ):
        class_field = None  # It names another file's field.
    field = _class_field(path, columns, class_field)
    skipped = {f"{value:.15g}" for value in unlabelled}
    texts = ["" if text in skipped else text for text in columns[field]]
    distinct = set(texts) - {""}
    values = (value for layer in layers for value in layer.fields.get(field, [""]))
    if all(value is None or isinstance(value, int | float | np.number) for value in values):
        require_class_numbers(np.array(sorted(distinct), float), path)
    elif all(re.fullmatch(r"\d+([.,]0)?", text) for text in distinct):  # Saved as floats.
        texts = [re.sub(r"[.,]0$", "", text) for text in texts]
        distinct = set(texts) - {""}
    numeric = all(map(_is_number, distinct))
    partner = _partner(columns, field, texts, numeric)
    if numeric:
        numbers = {text: int(text) for text in distinct}
        names = {numbers[text]: name for text, name in partner.items()}
    else:
        ordered = sorted(distinct, key=lambda name: (name.casefold(), name))
        numbers = {name: int(partner.get(name, n)) for n, name in enumerate(ordered, start=1)}
        names = {number: name for name, number in numbers.items()}
    spellings: dict[str, str] = {}
    for name in sorted(names.values()):
        if (first := spellings.setdefault(name.casefold(), name)) != name:
            raise InputError(
                f"{path} has the classes {first!r} and {name!r}. Spell them alike, or apart."
            )
    if len(numbers) > MAX_LABEL:
        raise InputError(f"{path} has {len(numbers):,} classes. Pick another `class_field`.")
    found = np.array([numbers.get(text, -1) for text in texts])
    return Classes(found, names, not numeric and not partner)


def _columns(layers: list[Layer]) -> dict[str, list[str]]:
    """Return each field's values as text, over all the layers."""
    return {
        name: [
            _text(value)
            for layer in layers
            for value in layer.fields.get(name, [None] * len(layer.shapes))
        ]
        for name in dict.fromkeys(name for layer in layers for name in layer.fields)
    }


def _text(value: object) -> str:
    if value is None or value != value:  # NaN, which is unequal to itself, is an empty number.
        return ""
    if not isinstance(value, str):
        return str(value).removesuffix(".0")
    return normalize("NFC", " ".join(value.replace("\0", "").split()))  # macOS splits accents off.


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 10 and int(text) <= MAX_LABEL


def _is(pattern: re.Pattern[str], field: str) -> bool:
    return bool(pattern.fullmatch(re.sub(r"[\W_]", "", field.lower())))


def _only_remarks(tables: list[dict[str, list[str]]]) -> bool:
    return all(_is(_OTHER, name) or not any(c) for table in tables for name, c in table.items())


def _refuse_if_names_recur(path: str, tables: list[dict[str, list[str]]]) -> None:
    """Folders may as well stand for days or teams, with the classes in the shapes' names."""
    seen: Counter[str] = Counter()
    for table in tables:
        seen.update({text for name in table if name.lower() == "name" for text in table[name]})
    words = {text for text in seen if seen[text] > 1 and not re.search(r"\d|^$", text)}
    if len({word for word in words if not word.startswith("Untitled")}) > 1:
        raise InputError(
            f"The classes of {path} may be its layers or folders, or its shapes' names. Settle it "
            f'with `class_field="{_LAYER}"` or `class_field="name"`.'
        )


def _class_field(path: str, columns: dict[str, list[str]], wanted: str | None) -> str:
    alike = [name for name in columns if name.casefold() == (wanted or "class").strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    filled = {name: column for name, column in columns.items() if any(column)}
    if wanted is None:
        candidates = [name for name in columns if _is(_CLASS, name)]
        if "type" in filled and path.lower().endswith(".gpx"):
            candidates = [name for name in candidates if name in filled]
        if not candidates and path.lower().endswith((".kml", ".kmz", ".gpx")):
            # GPS units and Google Earth number the names of their points.
            names = [n for n in filled if n.lower() == "name" and not _are_serial(filled[n])]
            candidates = ["type"] if "type" in filled else names
        elif not candidates:
            others = [n for n, c in columns.items() if not (_is(_ROW_ID, n) and _are_serial(c))]
            # A new layer in QGIS has one field, id, and people put the class in it.
            candidates = others or ([] if path.lower().endswith(TABLE_SUFFIXES) else list(columns))
        # Several fields leave no doubt if they tell the same classes apart.
        first, *others = candidates or [""]
        if first and all(_partner(columns, first, columns[first], None, name) for name in others):
            return first
    shown = {name: name for name in filled or columns}
    if wanted is None and len(shown) < 2:
        raise InputError(
            f"{path} has no field for the class. Add one named class, or name one with "
            f'`class_field`; `class_field="{_LAYER}"` takes the name of the layer.'
        )
    return choose(path, "field", shown, wanted, "`class_field`")


def _are_serial(names: list[str]) -> bool:
    return len(set(names)) == len(names) and all(re.search(r"\d", name) for name in names)


def _partner(
    columns: dict[str, list[str]],
    field: str,
    texts: list[str],
    numeric: bool | None,
    only: str | None = None,
) -> dict[str, str]:
    """Return each class's name, if the classes are numbers; or else each class's number.

    It comes from a field that is called so, and goes one to one with the classes.
    """
    classes = set(texts) - {""}
    numeric = all(map(_is_number, classes)) if numeric is None else numeric
    repeats = len(classes) < sum(map(bool, texts))
    for name in [only] if only else sorted(columns, key=lambda name: not _is(_CLASS, name)):
        pairs = {pair for pair in zip(texts, columns[name], strict=True) if pair[0]}
        others = {other for _, other in pairs}
        if name == field or "" in others or not len(pairs) == len(others) == len(classes):
            continue
        if numeric and _is(_NAME, name) and not all(map(_is_number, others)):
            return dict(pairs)
        # With one shape for each class, a plain id may only count the shapes.
        counts_shapes = _is(_ROW_ID, name) and not repeats and not field.lower().endswith("name")
        numbers = {int(other) for other in others if _is_number(other)}
        if not (numeric or counts_shapes) and _is(_NUMBER, name) and len(numbers) == len(others):
            return dict(pairs)
    return {}
