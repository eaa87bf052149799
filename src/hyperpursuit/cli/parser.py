"""The command line's options, named as the functions' parameters. Only light imports."""

import argparse
import glob
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from hyperpursuit import __version__
from hyperpursuit.core.presets import COVARIANCES, METHODS
from hyperpursuit.errors import STACK_ADVICE


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if re.match(r"unrecognized arguments: [^-].*\.(tiff?|jp2)\b", message, re.IGNORECASE):
            message += f". {STACK_ADVICE}"
        self.exit(2, f"Error: {message}. See `{self.prog} --help`.\n")


class _OneOrSeveral(argparse.Action):
    def __call__(self, _parser: Any, options: Any, values: Any, _flag: Any = None) -> None:
        paths = [path for value in values for path in _matching(value)]
        setattr(options, self.dest, paths if len(paths) > 1 else paths[0])


def _matching(path: Path) -> list[Path]:
    """Windows' shells leave a pattern such as tiles/*.tif to the program."""
    found = glob.glob(glob.escape(str(path))) or glob.glob(str(path))  # noqa: PTH207  # Absolute too.
    return sorted(map(Path, found)) or [path]


def build_parser() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """Return the program's parser, and each command's."""
    parser = _Parser(prog="hyperpursuit", description="Map a hyperspectral scene from few labels.")
    parser.add_argument("--version", action="version", version=f"hyperpursuit {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, summary: str, epilog: str = "") -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False,
        )  # fmt: skip

    methods = "methods:\n" + "".join(
        f"  {name:6}{method.description}\n" for name, method in METHODS.items()
    )
    info = command("info", "show a scene's size, type, bands, nodata and georeference")
    _add_report(info)
    _add_scene(info)
    _add_suggest(command("suggest", "choose the points that are most worth labelling next"))
    _add_classify(
        command("classify", "fit a method to labelled pixels, and map the scene", methods)
    )
    apply = command("apply", "map another scene with a saved model")
    apply.add_argument("model", metavar="MODEL", type=Path, help="from classify --save-model")
    _add_mapping(apply)
    _add_scene(apply)
    _add_sample(command("sample", "draw random points from a map, to check in the field"))
    _add_assess(command("assess", "estimate a map's accuracy and areas from those points"))
    repair = command("repair", "mend a copy of Indian Pines, or a scene damaged in the same way")
    repair.add_argument(
        "--out", metavar="FILE", type=Path, required=True, help=".mat, .npy or .tif"
    )
    _add_scene(repair)
    replicate = command("replicate", "rebuild the two papers' figures and tables in a folder")
    replicate.add_argument("folder", metavar="DIR", type=Path, help="made if need be")
    replicate.add_argument(
        "arguments", nargs=argparse.REMAINDER, help="for Snakemake, such as the target `check`"
    )
    return parser, commands.choices


def _add_scene(
    parser: argparse.ArgumentParser, several: bool = False, masked: str = "keep only"
) -> None:
    add = parser.add_argument
    add(
        "scene",
        metavar="SCENE",
        type=Path,
        help="ENVI, GeoTIFF, NetCDF, HDF5, .mat, .npy, or any GDAL file",
        nargs="+" if several else None,
        action=_OneOrSeveral if several else "store",
    )
    add("--variable", metavar="NAME", help="the scene's array, in a file with several")
    add("--nodata", metavar="VALUE", help="the value that means no data, or none")
    add("--mask", metavar="FILE", type=Path, help=f"{masked} its non-zero pixels, or its polygons")
    add("--band-axis", metavar="AXIS", help="the array's axis of bands: 0, 1, 2, or its name")
    add("--json", action="store_true", help="print JSON, for scripts")


def _add_label_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--class-field", metavar="NAME", help="the field of the shapes that holds their class")
    add("--unlabelled", metavar="VALUE", help="the label that means no class, such as 255")
    add("--crs", metavar="CRS", help="of labels that state none, such as EPSG:32633")
    add("--encoding", metavar="NAME", help="of labels whose text is not UTF-8, such as cp1252")


def _add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--report", metavar="FILE.html", type=Path, help="write a page for a client"
    )


def _add_map(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("map", metavar="MAP", type=Path, help="a raster of class numbers, from any program")
    add("--variable", metavar="NAME", help="the map's array, in a file with several")
    add("--json", action="store_true", help="print JSON, for scripts")


def _add_sample(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", metavar="N", type=int, required=True, help="the number of points")
    add("--out", metavar="POINTS", type=Path, required=True, help=".gpkg, .gpx or .csv")
    add("--seed", metavar="S", type=int, default=0, help="picks another sample (default: 0)")
    _add_map(parser)


def _add_assess(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--reference", metavar="LABELS", type=Path, required=True, action="append",
        help="the points of sample, with their true classes; repeat it to join several files",
    )  # fmt: skip
    _add_report(parser)
    add("--scene", metavar="SCENE", type=Path, help="shown in the report, with its spectra")
    _add_label_options(parser)
    add("--reference-layer", metavar="NAME", help="the reference labels' layer or array")
    _add_map(parser)


def _add_mapping(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--out",
        metavar="MAP.tif",
        type=Path,
        required=True,
        help="the class map to write; for several scenes, a folder",
    )
    add("--test", metavar="LABELS", type=Path, action="append", help="labels to score the map on")
    add(
        "--confidence",
        metavar="FILE.tif",
        type=Path,
        help="write the probability that each pixel is right",
    )
    add(
        "--novelty",
        metavar="FILE.tif",
        type=Path,
        help="write how unlike every class each pixel is",
    )
    add("--assign-all", action="store_true", help="classify even pixels unlike every class")
    add("--no-adapt", dest="adapt", action="store_false", help="do not correct gain, haze or shift")
    _add_report(parser)
    _add_label_options(parser)
    add("--test-layer", metavar="NAME", help="the test labels' layer or array")
    add(
        "--block-rows",
        metavar="N",
        type=int,
        help="rows mapped at a time; the map is the same",
    )


def _add_suggest(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", metavar="N", type=int, required=True, help="how many points")
    add("--out", metavar="POINTS", type=Path, required=True, help=".gpkg, .gpx or .csv")
    add("--train", metavar="LABELS", type=Path, action="append", help="the labels so far, if any")
    _add_report(parser)
    _add_label_options(parser)
    add("--train-layer", metavar="NAME", help="the training labels' layer or array")
    add("--drop-bands", metavar="LIST", default="", help="such as 104-108,150-163; from 1")
    _add_scene(parser, masked="suggest only")


def _add_classify(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--train", metavar="LABELS", type=Path, required=True, action="append",
        help="a raster, polygons or points; repeat it to join several files",
    )  # fmt: skip
    _add_mapping(parser)
    _add_scene(parser, several=True)
    add("--train-layer", metavar="NAME", help="the training labels' layer or array")
    add(
        "--method",
        metavar="NAME",
        choices=METHODS,
        default="auto",
        help="see below (default: auto)",
    )
    add(
        "--no-spatial",
        dest="spatial",
        action="store_false",
        help="classify each pixel by its own spectrum",
    )
    add(
        "--drop-bands",
        metavar="LIST",
        default="",
        help="such as 104-108,150-163; from 1",
    )
    add(
        "--no-estimate",
        dest="estimate",
        action="store_false",
        help="skip cross-validation when there is no --test",
    )
    add("--save-model", metavar="FILE", type=Path, help="keep the model, for apply")
    add = parser.add_argument_group("for every method but auto").add_argument
    add("--features", metavar="N", type=int, help="how many the last extractor keeps")
    add("--covariance", choices=COVARIANCES, default="sample", help="looc suits very small classes")
    add(
        "--threshold", metavar="SHARE", type=float, nargs="?", const=0.02,
        help="reject this outermost share of each class's normal distribution (alone: 0.02)",
    )  # fmt: skip
    add("--echo", action="store_true", help="classify by fields, with ECHO")
