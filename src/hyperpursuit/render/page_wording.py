"""What a client's page says: the result first, and then its tables."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from hyperpursuit.render import area_wording as areas
from hyperpursuit.render.wording import (
    Facts,
    Summary,
    amount,
    map_facts,
    percent,
    scene_facts,
    suggestion_facts,
)

_ACCURACIES = (
    "User's accuracy is the share of what is mapped as a class that really is that class. "
    "Producer's accuracy is the share of the real class that the map finds."
)


class Table(NamedTuple):
    """Each row has a class number for its colour, a name and cells. `worded` columns hold text."""

    anchor: str
    title: str
    text: str
    headings: list[str]
    rows: list[tuple[Any, str, list[str]]]
    worded: Sequence[str] = ()


class Matrix(NamedTuple):
    """Counts by true and mapped class, perhaps with a last column for no class."""

    text: str
    numbers: list[int]
    titles: list[str]
    counts: np.ndarray
    weighted: np.ndarray

    def among(self, numbers: Sequence[int]) -> np.ndarray:
        """Return the square matrix of these classes, with 0 for those that were not scored."""
        picks = np.equal.outer(numbers, self.numbers).astype(float)
        return picks @ self.weighted[:, : len(self.numbers)] @ picks.T


class Story(NamedTuple):
    """A page's words. A tile is a label, a figure and a remark."""

    title: str
    tiles: list[tuple[str, str, str]]
    lead: str
    facts: Facts
    tables: Sequence[Table] = ()
    matrix: Matrix | None = None
    labels: str = "training pixels"
    map_heading: str = "Class map"


def scene_story(scene: Summary) -> Story:
    centres = scene["wavelengths_nm"]
    span = f"{min(centres):.0f} to {max(centres):.0f} nm" if centres else "wavelengths unknown"
    tiles = [
        ("Size", f"{scene['rows']:,} × {scene['columns']:,}", "rows × columns"),
        ("Bands", f"{scene['bands']:,}", span),
    ]
    lead = (
        "Ground that looks different in the image usually needs a class of its own. White means no "
        "data. To learn where to label first, run `suggest`."
    )
    return Story(_title("Scene", scene["path"], ""), tiles, lead, scene_facts(scene))


def suggestion_story(summary: Summary) -> Story:
    points, training = summary["points"], summary["training"]
    tiles = [
        ("Places to visit", f"{len(points):,}", "best first"),
        ("Labelled so far", f"{training['pixels'] if training else 0:,}", "pixels"),
    ]
    lead = (
        "Labels at these places would improve the map most. Visit as many as you can, from the top "
        "of the list, and write down the class that you find at each."
    )

    def place(point: Summary) -> str:
        if "latitude" in point:
            return f"{point['latitude']:.6f}, {point['longitude']:.6f}"
        return f"{point['row']}, {point['column']}"

    guessed = any(point["guess"] for point in points)
    where = "Latitude, longitude" if "latitude" in points[0] else "Row, column"
    headings = ["No.", where, *["Present guess"] * guessed, "Reason"]
    rows = [
        (None, str(point["point"]), [place(point), *[point["guess"]] * guessed, point["reason"]])
        for point in points
    ]
    text = "The file of points holds the same list, with an empty class to fill in."
    table = Table("points", "Places to visit", text, headings, rows, headings[1:])
    title, facts = (
        _title("Where to label", summary["scene"]["path"], " in"),
        suggestion_facts(summary),
    )
    return Story(title, tiles, lead, facts, [table], map_heading="Present map")


def map_story(summary: Summary) -> Story:
    scored, classes, counts = summary["accuracy"], summary["classes"], summary["map"]
    unit = "pixels" if classes[0]["map_hectares"] is None else "hectares"
    total = sum(entry[f"map_{unit}"] for entry in classes)
    tile, lead = _map_accuracy(summary)
    tiles = [
        tile,
        ("Mapped", amount(total, unit), f"{unit}, in {len(classes)} classes"),
    ]
    if (share := counts["rejected"] / max(counts["rejected"] + counts["classified"], 1)) >= 0.001:
        tiles.append(("Unclassified", percent(share), "of the pixels resemble no class"))
    by_number = {entry["number"]: entry for entry in (scored or {}).get("classes", [])}
    rows = []
    for entry in classes:
        area, own = entry[f"map_{unit}"], by_number.get(entry["number"], {})
        cells = [amount(area, unit), percent(area / total if total else None)]
        cells += [percent(own.get(key)) for key in ("users", "producers") if by_number]
        rows.append((entry["number"], entry["name"], cells))
    text = (
        f"These are the {unit} that the map gives to each class. They are not estimates of area, "
        "because the map's errors need not cancel. An estimate takes a random check in the field, "
        "with `sample` and `assess`."
    )
    headings = ["Class", f"Mapped {unit}", "Share", *["User's", "Producer's"] * bool(by_number)]
    matrix = None
    if scored and by_number:
        kind = "test pixels" if scored["kind"] == "test" else "training pixels, each while held out"
        text += f" {_ACCURACIES} Both are counted on the {kind}."
        names = {entry["number"]: entry["name"] for entry in classes}
        matrix = _matrix(f"This counts the {kind}.", [*by_number], names, scored["confusion"])
    table = Table("areas", "Mapped areas", text, headings, rows)
    title = _title("Class map", summary["scene"]["path"])
    return Story(title, tiles, lead, map_facts(summary), [table], matrix)


def _map_accuracy(summary: Summary) -> tuple[tuple[str, str, str], str]:
    scored = summary["accuracy"]
    if not scored:
        reason = f": {summary['no_estimate']}" if summary.get("no_estimate") else ""
        return ("Accuracy", "Unknown", "not measured"), f"The map's accuracy is unknown{reason}."
    if scored["kind"] == "test":
        overall, pixels = percent(scored["overall"]), f"{scored['pixels']:,} test pixels"
        lead = (
            f"The map is right at {overall} of {pixels}. That holds for the whole map only as far "
            "as those pixels are typical of it."
        )
        return ("Accuracy", overall, f"on {pixels}"), lead
    overall = f"{scored['overall']:.0%}"
    span = f"probably {scored['low']:.0%} to {scored['high']:.0%}"
    lead = (
        f"An estimated {overall} of the map is right. The estimate comes from the training labels, "
        "by holding some out at a time, and not from an independent check."
    )
    if names := [c["name"] for c in summary["classes"] if c["number"] in scored["not_held_out"]]:
        lead += f" It leaves out what was labelled in too few places: {', '.join(names)}."
    return ("Estimated accuracy", overall, span), lead


def assessment_story(summary: Summary) -> Story:
    (overall, low, high), unit = map(percent, summary["accuracy"].values()), summary["unit"]
    tiles = [
        ("Accuracy", overall, f"95% interval: {low} to {high}"),
        ("Assessed", amount(summary["area"], unit), unit),
        ("Reference", f"{summary['points']:,}", "points"),
    ]
    lead = f"An estimated {overall} of the map's area has the right class. {areas.ASSUMPTION}"
    sizes, scores = [], []
    for entry in areas.strata(summary):
        number, name = -1 if entry["number"] == "-" else entry["number"], entry["name"]
        area, interval = areas.estimated_area(entry, unit)
        sizes.append((number, name, [area, interval.strip("()"), areas.mapped_area(entry, unit)]))
        shares = [text.replace(" to ", "\xa0to\xa0") for text in areas.accuracies(entry)]
        scores.append((number, name, [f"{entry['points']:,}", *shares]))
    tables = [
        Table(
            "areas", f"Areas, in {unit}",
            "The estimate corrects each mapped area for the errors that the points revealed. "
            "Quote it with its interval.",
            ["Class", "Estimate", "95% interval", "Mapped"], sizes,
        ),
        Table(
            "accuracy", "Accuracy by class", f"{_ACCURACIES} The 95% intervals are in brackets.",
            ["Class", "Points", "User's", "Producer's"], scores, ["User's", "Producer's"],
        ),
    ]  # fmt: skip
    names = {entry["number"]: entry["name"] for entry in summary["classes"]}
    text = "This counts the reference points, of which rare classes have more than their share."
    matrix = _matrix(text, [*names], names, summary["confusion"])
    matrix = matrix._replace(weighted=np.array(summary["confusion_area"]))
    title, facts = _title("Assessment", summary["map"]), areas.assessment_facts(summary)
    return Story(title, tiles, lead, facts, tables, matrix, "reference points")


def _matrix(text: str, numbers: list[int], names: dict[int, str], confusion: Any) -> Matrix:
    counts = np.array(confusion)
    counts = counts if counts[:, -1].any() else counts[:, : len(numbers)]
    titles = [
        f"{n} {names[n]}" if names.get(n, f"Class {n}") != f"Class {n}" else f"Class {n}"
        for n in numbers
    ]
    return Matrix(text, numbers, titles, counts, counts)


def _title(kind: str, path: str, link: str = " of") -> str:
    """Name the file without its folders, which mean nothing to a client."""
    return kind if path.startswith("the ") else f"{kind}{link} {PurePath(path).name}"
