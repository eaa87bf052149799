"""What GDAL leaves to us about ENVI files: it reads headers leniently, and pads short data."""

import codecs
import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from hyperpursuit.errors import InputError

_DATA_SUFFIXES = ("", ".img", ".dat", ".raw", ".bil", ".bip", ".bsq", ".bin", ".envi", ".cube")
_OTHER_SUFFIXES = (".hdr", ".xml", ".ovr", ".sta", ".txt", ".prj", ".png", ".jpg", ".tif", ".json")
# The axes of rows × columns × bands, slowest first.
_INTERLEAVES = {"bip": (0, 1, 2), "bil": (0, 2, 1), "bsq": (2, 0, 1)}
_NUMBER = r"\d+\s*(;.*)?"
# What GDAL must find, or it silently reads other pixels than were meant.
_LAYOUT = {
    "data_type": _NUMBER,
    "interleave": r"(bip|bil|bsq)\s*(;.*)?",
    "byte_order": r"[01]\s*(;.*)?",
    "header_offset": _NUMBER,
    "samples": _NUMBER,
    "lines": _NUMBER,
    "bands": _NUMBER,
}
# Writers pad to a disk block. More than that means that the header has the wrong size or type.
_PADDING = 4096


def data_file(header: Path) -> Path:
    """Return the data file that lies beside a header."""
    stem = header.with_suffix("").name.lower()
    named = {
        file: file.name.lower().removeprefix(stem)
        for file in sorted(header.parent.iterdir())
        if file.is_file() and stem in (file.name.lower(), file.stem.lower())
    }
    found = [file for file, suffix in named.items() if suffix == ""]
    found = found or [file for file, suffix in named.items() if suffix in _DATA_SUFFIXES]
    if not found:
        others = [file.name for file, suffix in named.items() if suffix not in _OTHER_SUFFIXES]
        found = [header.with_name(name) for name in others if not name.endswith((".gpkg", ".npz"))]
    if len(found) != 1:
        fault = f"several data files: {', '.join(f.name for f in found)}" if found else "no data"
        raise InputError(
            f"The header {header} has {fault} beside it. Name the data file, or put it next to "
            f"the header as {header.with_suffix('.img').name}."
        )
    return found[0]


def header_file(data: Path) -> Path | None:
    """Return the header that GDAL would take for a data file."""
    names = [name + suffix for name in (data.name, data.stem) for suffix in (".hdr", ".HDR")]
    return next((file for file in map(data.with_name, names) if file.is_file()), None)


def unmarked(header: Path) -> bytes | None:
    """Return the header less an editor's byte-order mark and blank lines, if it starts so."""
    text = header.read_bytes()
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"The header {header} is saved as UTF-16. Save it as UTF-8.")
    bare = text.removeprefix(codecs.BOM_UTF8).lstrip()
    return bare if bare != text else None


class Layout:
    """Where the values lie in the data file, from GDAL's reading of the header, checked."""

    def __init__(
        self, data: Path, tags: Mapping[str, str], shape: tuple[int, int, int], dtype: np.dtype
    ) -> None:
        for key, value in tags.items():
            name = re.sub(r"[\W_]+", "_", key).strip("_")
            if key[0] != ";" and name in _LAYOUT and not (
                key == name and re.fullmatch(_LAYOUT[name], value.strip(" \t"), re.I | re.A)
            ):  # fmt: skip
                raise InputError(
                    f"The header of {data} has an unreadable line for `{name.replace('_', ' ')}`"
                    f" ({value!r}). Type it again, with single spaces and a plain value."
                )
        for name in ["data_type", *["interleave"] * (shape[2] > 1)]:
            if name not in tags:
                raise InputError(f"The header of {data} lacks `{name.replace('_', ' ')}`. Add it.")
        self._data, self._order = (
            data.absolute(),
            _INTERLEAVES[tags.get("interleave", "bsq")[:3].lower()],
        )
        self._shape = tuple(shape[axis] for axis in self._order)
        self._dtype = dtype.newbyteorder(">" if tags.get("byte_order", "0")[0] == "1" else "<")
        self._offset = int(tags.get("header_offset", "0").partition(";")[0])
        compressed = tags.get("file_compression", "0").strip() != "0"
        framed = re.search(r"[1-9]", tags.get("major_frame_offsets", ""))
        self.is_plain = not (compressed or framed)
        needed = self._offset + shape[0] * shape[1] * shape[2] * dtype.itemsize
        size = data.stat().st_size
        if not compressed and (size < needed or (size > needed + _PADDING and not framed)):
            raise InputError(
                f"{data} is {'shorter' if size < needed else 'longer'} than its header says: "
                f"{size:,} bytes, not {needed:,}. Copy it again, or correct the header."
            )

    def mapped(self) -> np.ndarray:
        """Return the values as rows × columns × bands, several times faster than GDAL does."""
        values = np.memmap(self._data, self._dtype, "r", self._offset, self._shape)
        return values.transpose(np.argsort(self._order))
