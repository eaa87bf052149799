"""Put the summaries of the commands into words, for the terminal and for the page."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from hyperpursuit.core.bands import band_ranges
from hyperpursuit.core.presets import METHODS

Summary = Mapping[str, Any]
Facts = list[tuple[str, str]]


def scene_text(scene: Summary) -> str:
    return columns(scene_facts(scene) + written(scene))


def map_text(summary: Summary) -> str:
    parts = [columns(map_facts(summary) + written(summary)), columns(class_rows(summary))]
    if summary["classes"][0]["map_hectares"] is not None:
        parts += ["Mapped hectares are not estimates of area. For those, run sample and assess."]
    return "\n\n".join(parts)


def suggestion_facts(summary: Summary) -> Facts:
    scene, training, points = summary["scene"], summary["training"], summary["points"]
    return [
        ("Scene", f"{scene['path']}: {scene['rows']:,} × {scene['columns']:,} pixels"),
        ("Training", f"{training['path']}: {training['pixels']:,} pixels" if training else "none"),
        ("Points", f"{len(points):,}, best first. Fill in each class, and add them to `train`."),
        *(("Note", f"{note}.") for note in summary["notes"]),
    ]


def suggestion_text(summary: Summary) -> str:
    facts, points = suggestion_facts(summary), summary["points"]
    keys = "point", "row", "column", "guess", "reason"
    rows = [[" ".join(str(point[key]).splitlines()) for key in keys] for point in points[:20]]
    table = tabulate(rows, [key.title() for key in keys], "plain", disable_numparse=[3])
    more = f"\n... and {len(points) - 20:,} more" * (len(points) > 20)
    return f"{columns(facts + written(summary))}\n\n{table}{more}"


def written(summary: Summary) -> Facts:
    return [("Wrote", ", ".join(summary["outputs"]))] if summary.get("outputs") else []


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def amount(area: float, unit: str, scale: float | None = None) -> str:
    """Write whole pixels, or hectares to the places that give `scale` at least three figures."""
    scale = scale or area or 100
    places = max(0, 2 - math.floor(math.log10(scale))) if unit == "hectares" else 0
    return f"{area:,.{places}f}"


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Set out two columns of text, and then any of numbers."""
    sides = ["left", "left", *["right"] * (len(rows[0]) - 2)]
    lines = [[" ".join(cell.splitlines()) for cell in row] for row in rows]
    return tabulate(lines, tablefmt="plain", disable_numparse=True, colalign=sides)


def scene_facts(scene: Summary) -> Facts:
    centres, grid = scene["wavelengths_nm"], scene["transform"]
    bands = f"{scene['bands']}" + (f", {min(centres):g} to {max(centres):g} nm" if centres else "")
    place = f"{scene['control_points']} control points" if scene["control_points"] else "none"
    if grid:
        a, b, x, d, e, y = grid
        place = (
            f"{scene['crs'] or 'no CRS'}; upper left at {x:.10g}, {y:.10g}; "
            f"pixels of {(a**2 + d**2) ** 0.5:.6g} × {(b**2 + e**2) ** 0.5:.6g}"
        )
        place = (
            f"latitude and longitude of each pixel; maps in {place}" if scene["swath"] else place
        )
    nodata = scene["nodata"] if isinstance(scene["nodata"], list) else [scene["nodata"]]
    scaling = [
        f"{name} {min(values):g}" + (f" to {max(values):g}" if len(set(values)) > 1 else "")
        for name, values in (("scale", scene["scales"]), ("offset", scene["offsets"]))
        if values
    ]
    markers = dict.fromkeys(str(marker).lower().removesuffix(".0") for marker in nodata)
    return [
        ("Scene", f"{scene['path']} ({scene['format']})"),
        *([("Header", scene["header"])] if scene["header"] else []),
        ("Size", f"{scene['rows']:,} rows × {scene['columns']:,} columns"),
        ("Type", ", ".join([scene["type"], *scaling])),
        ("Bands", bands),
        ("Flagged bad", _bands(scene["bad_bands"]) if scene["bad_bands"] else "none"),
        ("Nodata", ", ".join(markers) + ", by band" * (len(markers) > 1)),
        ("Georeference", place),
        *(("Note", f"{note}.") for note in scene["assumptions"]),
    ]


def map_facts(summary: Summary) -> Facts:
    parts, counts = summary.get("scenes", [summary]), summary["map"]
    dropped = [f"; dropped {_bands(b)} ({why})" for why, b in summary["dropped_bands"].items()]
    facts = []
    for part in parts:
        facts += [("Scene", "{path}: {rows:,} × {columns:,} pixels".format(**part["scene"]))]
        if "corrected" in part:
            facts += [("Corrected", _correction(part["corrected"]))]
    facts += [
        ("Bands", f"{summary['bands_used']} of {parts[0]['scene']['bands']}" + "".join(dropped))
    ]
    if training := summary.get("training"):
        left_out = _left_out(training, nodata="nodata", surplus="past what the method needs")
        facts += [("Training", f"{training['path']}: {training['pixels']:,} pixels{left_out}")]
    facts += _method_facts(summary["method"])
    facts += [("Map", ", ".join(f"{count:,} {kind}" for kind, count in counts.items()))]
    facts += _accuracy_facts(summary)
    return facts + [("Note", f"{note}.") for note in summary["notes"]]


def class_rows(summary: Summary) -> list[list[str]]:
    """Return a table of the classes, headings first, without the columns that would be empty."""
    scored = (summary["accuracy"] or {}).get("classes", [])
    classes = {entry["number"]: {"name": "(not trained)"} | entry for entry in scored}
    for entry in summary["classes"]:
        classes[entry["number"]] = classes.get(entry["number"], {}) | entry
    headings = {
        "number": "Class", "name": "Name", "training_pixels": "Training", "map_pixels": "Mapped",
        "map_hectares": "Hectares", "pixels": "Scored", "producers": "Producer's",
        "users": "User's",
    }  # fmt: skip
    keys = [key for key in headings if any(key in entry for entry in classes.values())]
    keys = [key for key in keys if key != "map_hectares" or summary["classes"][0][key] is not None]
    rows = [[_cell(key, classes[number].get(key)) for key in keys] for number in sorted(classes)]
    return [[headings[key] for key in keys], *rows]


def _correction(corrected: Summary | None) -> str:
    if corrected is None:
        return "nothing"
    (low, high), haze, shift = (corrected[key] for key in ("gain", "haze", "shift"))
    parts = [f"a gain of {low:.2f}" + f" to {high:.2f}" * (high - low > 0.01)]
    parts += [f"haze of up to {haze:+.0%} of the mean brightness"] * (abs(haze) > 0.005)
    return ", ".join(parts + [f"a wavelength shift of {shift:+.2f} bands"] * (abs(shift) > 0.005))


def _method_facts(method: Summary) -> Facts:
    """Hyperparameters are for the JSON: a user cannot act on them."""
    facts = [("Method", f"{method['name']}: {METHODS[method['name']].description}")]
    if method["name"] != "auto":
        parts = [f"{method['features']} features", f"{method['covariance']} covariances"]
        parts += [f"threshold {method['threshold']:g}"] if method["threshold"] else []
        return [*facts, ("Settings", ", ".join(parts + ["ECHO"] * method["echo"]))]
    if method["smoothing_steps"]:
        facts += [
            ("Neighbours", "used, so objects of a pixel or two may be lost (`spatial=False`)")
        ]
    if lone := method.get("lone_bands"):
        facts += [("Key bands", f"{', '.join(map(str, lone))}: each alone tells classes apart")]
    if not method["validated"]:
        facts += [("Note", "The labels are too few to tune the method. Label more places.")]
    return facts


def _accuracy_facts(summary: Summary) -> Facts:
    scored = summary["accuracy"]
    if scored is None:
        reason = summary.get("no_estimate")
        return [("Accuracy", f"no estimate: {reason}; or give `test`.")] if reason else []
    test = scored["kind"] == "test"
    source = "test labels" if test else "an ESTIMATE by spatially blocked cross-validation:"
    left_out = _left_out(scored, also_training="also training pixels", nodata="nodata")
    kappa = "undefined" if scored["kappa"] is None else f"{scored['kappa']:.3f}"
    overall, others = f"overall {scored['overall']:.1%}", f"average {scored['average']:.1%}"
    facts = [("Scored on", f"{source} {scored['source']}; {scored['pixels']:,} pixels{left_out}")]
    if test:
        facts += [("Accuracy", f"{overall}, {others}, kappa {kappa}")]
    else:
        span = f"95% interval {scored['low']:.0%} to {scored['high']:.0%}"
        facts += [("Estimate", f"{overall} ({span}); on those pixels, {others}, kappa {kappa}")]
    if unscored := scored.get("not_held_out"):
        names = [c["name"] for c in summary["classes"] if c["number"] in unscored]
        advice = "too few places to hold one out, so not in the estimate. Label another."
        facts += [("Not held out", f"{', '.join(names)}: {advice}")]
    if scored["rejected"]:
        accepted = _cell("users", scored["overall_accepted"])
        facts += [
            (
                "Rejected",
                f"{scored['rejected']:,}, counted as errors; {accepted} of the rest are right",
            )
        ]
    return facts


def _left_out(counts: Summary, **reasons: str) -> str:
    parts = [f"{counts[key]:,} {reason}" for key, reason in reasons.items() if counts.get(key)]
    return f"; left out: {', '.join(parts)}" if parts else ""


def _cell(key: str, value: Any) -> str:
    if value is None:
        return "-"
    if key in ("producers", "users"):
        return percent(value)
    if key == "map_hectares":
        return amount(value, "hectares")
    return str(value) if key in ("number", "name") else f"{value:,}"


def _bands(numbers: list[int]) -> str:
    return band_ranges([number - 1 for number in numbers])
