"""`info`: what a file says about its scene."""

import math
from pathlib import Path
from typing import Any

from hyperpursuit.io.raster import Raster


def describe(scene: Raster, path: Path) -> dict[str, Any]:
    """Return plain values, fit for JSON. Bands count from 1."""
    nodata, crs = scene.nodata, scene.crs
    return {
        "path": str(path),
        "format": scene.format,
        **dict(zip(("rows", "columns", "bands"), map(int, scene.shape), strict=True)),
        "type": scene.dtype.name,
        "nodata": nodata if nodata is None or math.isfinite(nodata) else str(nodata),
        "wavelengths_nm": None if scene.wavelengths is None else scene.wavelengths.tolist(),
        "bad_bands": [band + 1 for band in scene.bad_bands],
        "crs": crs.to_string() if crs else None,
        "transform": list(scene.transform[:6]) if scene.transform else None,
        "control_points": len(scene.control.get("gcps", ())),
    }
