"""Put the summaries of `sample` and `assess` into words."""

from hyperpursuit.render.wording import Facts, Summary, amount, columns, written

ASSUMPTION = "The figures hold only if the points were drawn at random within the map's classes."


def sample_text(summary: Summary) -> str:
    facts = [
        ("Map", summary["map"]),
        ("Points", f"{summary['count']:,}, at random within each class (seed {summary['seed']})"),
        *written(summary),
        ("Next", "Fill in each point's true class, without looking at the map. Then run assess."),
    ]
    rows = [
        [str(entry["number"]), entry["name"], f"{entry['map_pixels']:,}", f"{entry['points']:,}"]
        for entry in strata(summary)
    ]
    return f"{columns(facts)}\n\n{columns([['Class', 'Name', 'Pixels', 'Points'], *rows])}"


def assessment_text(summary: Summary) -> str:
    unit = summary["unit"]
    headings = ["Class", "Name", "Points", "Mapped", f"Area, {unit}", "User's", "Producer's"]
    rows = [
        [
            str(entry["number"]), entry["name"], f"{entry['points']:,}", mapped_area(entry, unit),
            " ".join(estimated_area(entry, unit)), *accuracies(entry),
        ]
        for entry in strata(summary)
    ]  # fmt: skip
    return (
        f"{columns(assessment_facts(summary) + written(summary))}\n\n{columns([headings, *rows])}"
    )


def assessment_facts(summary: Summary) -> Facts:
    overall, low, high = summary["accuracy"].values()
    return [
        ("Map", f"{summary['map']}: {amount(summary['area'], summary['unit'])} {summary['unit']}"),
        ("Reference", f"{summary['reference']}: {summary['points']:,} points"),
        ("Accuracy", f"{overall:.1%} ({low:.1%} to {high:.1%}), weighted by area"),
        ("Intervals", f"95%, after Olofsson et al. (2014). {ASSUMPTION}"),
        *(("Note", f"{note}.") for note in summary["notes"]),
    ]


def strata(summary: Summary) -> list[Summary]:
    """Return the classes, and then the unclassified pixels if there are any."""
    rest = {"number": "-", "name": "Unclassified", **summary["unclassified"]}
    return [*summary["classes"], *[rest] * bool(rest["map_pixels"])]


def mapped_area(entry: Summary, unit: str) -> str:
    return amount(entry[f"map_{unit}"], unit)


def estimated_area(entry: Summary, unit: str) -> tuple[str, str]:
    """Return the estimate and its interval, to the same number of places."""
    if "high" not in entry:
        return "-", ""
    area, low, high = (amount(entry[key], unit, entry["high"]) for key in (unit, "low", "high"))
    return area, f"({low} to {high})"


def accuracies(entry: Summary) -> list[str]:
    """Return the user's and the producer's accuracy, each with its interval."""

    def cell(key: str) -> str:
        low, high = 100 * entry[f"{key}_low"], 100 * entry[f"{key}_high"]
        return f"{entry[key]:.0%} ({low:.0f} to {high:.0f})"

    return ["-" if entry.get(key) is None else cell(key) for key in ("users", "producers")]
