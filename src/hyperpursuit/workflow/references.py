"""The committed reference numbers, and the pages that quote them."""

import io
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import pandas as pd
from PIL import Image

from hyperpursuit.report.generated import PAGES, regenerated
from hyperpursuit.workflow.comparison import Tolerances, compare_all
from hyperpursuit.workflow.files import read, write

_README_IMAGE_WIDTH = 1000


def check(
    paths: Sequence[str], root: Path, tolerances: Tolerances, classified: Sequence[str]
) -> None:
    """Raise ValueError, with a line for each mismatch, unless the results have reproduced."""
    built, expected = {_name(path): read(path) for path in paths}, _references(root)
    lines = compare_all(built, expected, tolerances, classified)
    # The pages must quote the references to the digit; the results are then within tolerance.
    lines = lines or list(_drift(root, expected))
    if lines:
        advice = "If the change is meant, run `snakemake accept` and commit what it writes."
        raise ValueError("\n".join(["The results differ from results/expected/:", *lines, advice]))


def accept(paths: Sequence[str], pictures: Sequence[str], root: Path) -> None:
    """Replace the references with the built tables, and rewrite the docs' tables and images."""
    folder, built = root / "results" / "expected", {_name(path): read(path) for path in paths}
    pages = {name: regenerated(read(root / name), _evidence(built)) for name in PAGES}
    for path in paths:
        write(folder / _name(path), Path(path).read_bytes())
    for stale in set(folder.rglob("*.csv")) - {folder / name for name in built}:
        stale.unlink()
    for name, page in pages.items():
        write(root / name, page)
    for path in pictures:
        write(root / "docs" / "images" / Path(path).name, _small_png(path))


def _name(path: str) -> str:
    return Path(path).relative_to("results").as_posix()


def _references(root: Path) -> dict[str, pd.DataFrame]:
    folder = root / "results" / "expected"
    return {
        file.relative_to(folder).as_posix(): read(file) for file in sorted(folder.rglob("*.csv"))
    }


def _evidence(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    return {name.removesuffix(".csv"): table for name, table in tables.items()}


def _drift(root: Path, tables: dict[str, pd.DataFrame]) -> Iterator[str]:
    for name in PAGES:
        page = read(root / name)
        pairs = zip_longest(page.splitlines(), regenerated(page, _evidence(tables)).splitlines())
        for number, (found, wanted) in enumerate(pairs, start=1):
            if found != wanted:
                yield f"{name}: line {number}: got {found!r}, expected {wanted!r}"
                break


def _small_png(path: str) -> bytes:
    with Image.open(path) as opened:
        image = opened.convert("RGB")
    image.thumbnail((_README_IMAGE_WIDTH, 2 * _README_IMAGE_WIDTH), Image.Resampling.LANCZOS)
    buffer = io.BytesIO()
    image.quantize(128, Image.Quantize.FASTOCTREE).save(buffer, "PNG", optimize=True)
    return buffer.getvalue()
