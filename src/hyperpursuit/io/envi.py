"""ENVI files. The header file alone says what the data are.

GDAL stops at a long line, may prefer another header or a stale copy in .aux.xml, and pads short
data with zeros. So it is asked only to interpret the lines on georeference.
"""

import gzip
import mmap
import re
import shutil
import tempfile
import uuid
import weakref
import zlib
from collections.abc import Mapping
from contextlib import nullcontext
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from rasterio.io import MemoryFile

from hyperpursuit.core.scene import Scene, nanometres
from hyperpursuit.errors import InputError
from hyperpursuit.io.gdal import georeference_in, quiet_gdal
from hyperpursuit.io.memory_map import MemoryMap

DATA_SUFFIXES = ("", ".img", ".dat", ".raw", ".bil", ".bip", ".bsq", ".bin", ".envi", ".cube")
_OTHER_SUFFIXES = (
    ".hdr", ".xml", ".ovr", ".sta", ".txt", ".prj", ".png", ".jpg", ".json", ".gpkg", ".npz",
    ".csv", ".html", ".enp", ".aux", ".qml",
)  # fmt: skip
_TYPES = {1: "u1", 2: "i2", 3: "i4", 4: "f4", 5: "f8", 12: "u2", 13: "u4", 14: "i8", 15: "u8"}
# The axes of rows × columns × bands, slowest first.
_INTERLEAVES = {"bip": (0, 1, 2), "bil": (0, 2, 1), "bsq": (2, 0, 1)}
_GEOREFERENCE = (
    "map info", "projection info", "coordinate system string", "geo points", "rpc info",
)  # fmt: skip
_ENTRY = re.compile(r"^([^=;\n]+)=(\s*\{[^{}]*\}|.*)", re.MULTILINE)
# Writers pad to a disk block. More than that means that the header has the wrong size or type.
_PADDING = 4096


class Header:
    """The entries of a header file, by their names in lower case."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_text("utf-8-sig", errors="replace")
        if "\0" in text[:8]:
            raise InputError(f"The header {path} is not saved as UTF-8. Save it as UTF-8.")
        text = re.sub(r"(?m)^\s*;.*", "", text)
        self.is_envi = text.lstrip().upper().startswith("ENVI")
        self.entries: dict[str, str] = {}
        self._repeated, self._text = set(), text
        for key, value in _ENTRY.findall(text):
            name, value = " ".join(re.findall(r"[^\W_]+", key)).lower(), " ".join(value.split())
            if self.entries.setdefault(name, value) != value:
                self._repeated.add(name)

    def fault(self, name: str, fault: str) -> InputError:
        return InputError(f"In the header {self.path}, '{name}' {fault}. Correct it.")

    def items(self, name: str) -> list[str]:
        """Return an entry's items: none if it is absent, and one if it is no list."""
        value = self.entries.get(name, "")
        if name in self._repeated:
            raise self.fault(name, "is given twice, with different values")
        if value.startswith("{") and not value.endswith("}"):
            raise self.fault(name, "has no closing brace")
        inner = (value[1:-1] if value.startswith("{") else value.partition(";")[0]).strip()
        return [item.strip() for item in inner.removesuffix(",").split(",")] if inner else []

    def numbers(self, name: str, count: int) -> np.ndarray | None:
        if not (items := self.items(name)):
            return None
        try:
            return np.array([item.replace("−", "-") for item in items], float).reshape(count)
        except ValueError:
            wanted = "a number" if count == 1 else f"{count} numbers"
            raise self.fault(name, f"is not {wanted}") from None

    def whole(self, name: str, default: int | None = None) -> int:
        found = self.numbers(name, 1)
        if found is None:
            if re.search(rf"(?im)^\W*{name.replace(' ', '.?')}", self._text):
                raise self.fault(name, "is not followed by = and a number")
            if default is None:
                raise self.fault(name, "is missing")
        value = float(default or 0 if found is None else found[0])
        if value < 0 or not value.is_integer():
            raise self.fault(name, "is not a whole number")
        return int(value)

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.whole("lines"), self.whole("samples"), self.whole("bands")

    def describes(self, data: Path, shape: tuple[int, ...]) -> bool:
        """Whether it belongs to an image in another format, as a DESIS header does to its TIFF."""
        try:
            return self.is_envi and self.shape == shape and data_file(self.path).samefile(data)
        except InputError:
            return False

    def band_metadata(self) -> dict[str, Any]:
        """Return what it says about the bands, as arguments of a Scene."""
        count, found, notes = self.shape[2], dict[str, Any](), []
        if (flags := self.numbers("bbl", count)) is not None:
            found["bad_bands"] = np.flatnonzero(flags == 0).tolist()
        if (nodata := self.numbers("data ignore value", 1)) is not None:
            found["nodata"] = nodata.item()
        if len(names := self.items("band names")) == count:
            found["band_names"] = names
        try:
            found["wavelengths"] = nanometres(self.numbers("wavelength", count))
        except InputError:  # Tools that subset bands often leave the list, and no map needs it.
            notes.append(f"The header's wavelengths are not {count} numbers, and are ignored")
        found["scales"] = self.numbers("data gain values", count)
        found["offsets"] = self.numbers("data offset values", count)
        divisor = self.numbers("reflectance scale factor", 1)
        if divisor and (found["scales"] is None or (found["scales"] == 1).all()):
            found["scales"] = np.full(count, 1 / divisor[0])
        return {name: value for name, value in found.items() if value is not None} | {
            "notes": notes
        }


def open_envi(data: Path, header: Header) -> Scene:
    """Open a data file by this header, whatever else lies beside it."""
    values = _Values(data, header)
    metadata = header.band_metadata()
    metadata["notes"] = [*values.notes, *metadata["notes"]]
    names, colours = header.items("class names"), header.items("class lookup")
    if len(colours) % 3 == 0 and all(map(str.isdecimal, colours)):
        metadata["class_colours"] = dict(enumerate(np.array(colours, int).reshape(-1, 3).tolist()))
    if "�" in "".join(names):
        raise header.fault("class names", "is not in UTF-8")
    lines = {name: header.entries[name] for name in _GEOREFERENCE if header.items(name)}
    return Scene(
        MemoryMap(values),
        "ENVI",
        [data, header.path],
        header=header.path,
        class_names={number: name for number, name in enumerate(names) if name},
        **metadata,
        **georeference_from(lines),
    )


def georeference_from(entries: Mapping[str, str]) -> dict[str, Any]:
    """Have GDAL read these entries of a header; return arguments of a Scene."""
    if not entries:
        return {}
    lines = ["ENVI", "samples = 2", "lines = 1", "bands = 1", "data type = 1"]
    lines += [f"{name} = {value}" for name, value in entries.items()]
    # Long lists go over several lines, which GDAL joins again.
    text, folder = re.sub(r"(.{2000}[^,\n]*,)", "\\1\n", "\n".join(lines)), uuid.uuid4().hex
    with (
        quiet_gdal(),
        MemoryFile(text.encode(), dirname=folder, filename="scene.hdr"),
        MemoryFile(bytes(2), dirname=folder, filename="scene.img") as memory,
        memory.open(driver="ENVI") as dataset,
    ):
        found = georeference_in(dataset)
    if "map info" in entries and entries["map info"].count(",") < 6:
        raise InputError(f"The header's map info, {entries['map info']}, is cut short. Correct it.")
    if "gcps" in found["control"]:  # ENVI's `geo points` are latitudes and longitudes.
        found["control"]["crs"] = found["control"]["crs"] or "EPSG:4326"
    return found


def data_file(header: Path) -> Path:
    """Return the data file that lies beside a header."""
    stem = header.with_suffix("").name.lower()
    named = {
        file: file.name.lower().removeprefix(stem)
        for file in sorted(header.parent.iterdir())
        if file.is_file() and stem in (file.name.lower(), file.stem.lower())
    }
    others = [file for file, suffix in named.items() if suffix not in _OTHER_SUFFIXES]
    found = (
        [file for file in others if named[file] == ""]
        or [file for file in others if named[file] in DATA_SUFFIXES]
        or [file for file in others if named[file] not in (".tif", ".tiff")]
        or others
    )
    if len(found) != 1:
        fault = f"several data files: {', '.join(f.name for f in found)}" if found else "no data"
        raise InputError(
            f"The header {header} has {fault} beside it. Name the data file, or put it next to "
            f"the header as {header.with_suffix('.img').name}."
        )
    return found[0]


def header_files(data: Path) -> list[Path]:
    """Return the headers that could belong to a data file, the likeliest first."""
    found = (
        next(filter(Path.is_file, (data.with_name(stem + end) for end in (".hdr", ".HDR"))), None)
        for stem in dict.fromkeys([data.name, data.stem])
    )
    return [file for file in found if file]


class _Values:
    """Where the values lie in a data file. A call maps them as rows × columns × bands."""

    def __init__(self, data: Path, header: Header) -> None:
        self._data, self._shape, self.notes = data.absolute(), header.shape, []
        if (code := header.whole("data type")) not in _TYPES:
            raise header.fault("data type", f"is {code}, which is no type of real numbers")
        if (big_endian := header.whole("byte order", 0)) > 1:
            raise header.fault("byte order", "is neither 0 nor 1")
        self._dtype = np.dtype("<>"[big_endian] + _TYPES[code])
        if "byte order" not in header.entries and self._dtype.itemsize > 1:
            self.notes.append("The header has no byte order, so the data are read as little-endian")
        interleave = "".join(header.items("interleave")).lower() or "bsq" * (self._shape[2] == 1)
        if interleave not in _INTERLEAVES:
            raise header.fault(
                "interleave", "is not bil, bip or bsq" if interleave else "is missing"
            )
        self._offset = start = header.whole("header offset", 0)
        # Extra bytes may stand before and after each run of the fastest axis, and of the next.
        self._strides, step = [0, 0, 0], self._dtype.itemsize
        frames = ("minor frame offsets", "major frame offsets", "")
        for axis, name in zip(_INTERLEAVES[interleave][::-1], frames, strict=True):
            extra = header.numbers(name, 2)
            before, after = (0, 0) if extra is None else abs(extra).astype(int).tolist()
            self._strides[axis], step = step, before + step * self._shape[axis] + after
            self._offset += before
        self._compressed = bool(header.whole("file compression", 0))
        self._check_size(data, start + step)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_unzipped"}

    def __call__(self) -> np.ndarray:
        # np.memmap seeks, which threads that share one file must not: on Windows, maps rewind it.
        with nullcontext(self._unzipped) if self._compressed else self._data.open("rb") as source:
            file = mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_READ)
        return np.ndarray(self._shape, self._dtype, file, self._offset, self._strides)

    @cached_property
    def _unzipped(self) -> Any:
        """gzip cannot seek, so it is unpacked once, into a file that has no name."""
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        try:
            with gzip.open(self._data) as packed:
                shutil.copyfileobj(packed, file)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"{self._data} is cut off, or not compressed as its header says. Copy it again."
            ) from error
        file.flush()
        return file

    def _check_size(self, data: Path, needed: int) -> None:
        size = self._unzipped.tell() if self._compressed else data.stat().st_size
        spare, values = size - needed, prod(self._shape)
        if not values:
            raise InputError(f"The header of {data} gives it no pixels. Correct the header.")
        # Whole further lines, columns or bands, which a wider type amounts to, are no padding.
        fits = values > 1 and any(
            spare % (values // count * self._dtype.itemsize) == 0 for count in self._shape
        )
        if spare < 0 or spare > _PADDING or (spare and fits):
            raise InputError(
                f"{data} is {'shorter' if spare < 0 else 'longer'} than its header says: {size:,} "
                f"bytes, not {needed:,}. Copy it again, or correct the header's data type or size."
            )
        if spare:
            self.notes.append(f"The last {spare:,} bytes of the data file are taken for padding")
