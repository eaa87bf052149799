"""What EnMAP and DESIS deliver beside an image: its bands' wavelengths, gains and state."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from hyperpursuit.core.scene import nanometres
from hyperpursuit.errors import InputError


def metadata_file(image: Path) -> Path | None:
    """Return NAME-METADATA.XML, for the image NAME-SPECTRAL_IMAGE."""
    product, found, _ = image.name.upper().partition("SPECTRAL_IMAGE")
    beside = image.parent.iterdir() if found else ()
    return next((file for file in beside if file.name.upper() == f"{product}METADATA.XML"), None)


def band_metadata(path: Path, image: Path, count: int) -> dict[str, Any]:
    """Return what the file says about the image's bands, as arguments of a Scene."""
    try:
        root = ElementTree.parse(path)
        listed: dict[str, list[str]] = {}
        for element in root.iter():
            listed.setdefault(re.sub(r"\{.*\}", "", element.tag).lower(), []).append(
                element.text or ""
            )
        total = len(listed.get("wavelengthcenterofband", ()))
        # At level 1B, each of EnMAP's detectors has its own image.
        detector = image.stem.upper().partition("SPECTRAL_IMAGE_")[2][:4]
        part = {"VNIR": slice(count), "SWIR": slice(-count, None)}.get(detector, slice(None))

        def each_band(name: str) -> np.ndarray | None:
            values = listed.get(name, [])
            return np.array(values, float)[part] if len(values) == total else None

        centres, spread, dead = map(
            each_band, ("wavelengthcenterofband", "stddeviation", "deadpixels")
        )
        found = {"scales": each_band("gainofband"), "offsets": each_band("offsetofband")}
        background = [float(text) for text in listed.get("backgroundvalue", [])]
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}). Copy it again.") from error
    if centres is None or len(centres) != count:
        return {"notes": [f"{path.name} lists {total} bands, not {count}, and is ignored"]}
    # A band that the processor left empty has no spread; DESIS gives the percentage that is dead.
    bad = np.flatnonzero(np.logical_or(spread == 0, dead == 100))
    return {name: value for name, value in found.items() if value is not None} | {
        "wavelengths": nanometres(centres),
        "bad_bands": bad.tolist(),
        "nodata": next(iter(background), None),
    }
