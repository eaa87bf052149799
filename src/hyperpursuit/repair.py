"""Mend a scene that a transfer in text mode has damaged. Calling this module calls `repair`."""

import math
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from hyperpursuit.api.info import name_of
from hyperpursuit.api.summary import Summary
from hyperpursuit.core.damage import SHIFT, band_axis_of, holds_counts, is_damaged, mended
from hyperpursuit.errors import InputError
from hyperpursuit.io.atomic import check_outputs, write_together
from hyperpursuit.io.cube_files import check_cube_file, cube_file
from hyperpursuit.io.formats import FilePath, open_scene
from hyperpursuit.splits import LabelledCube

# The scene is held whole. This is over a hundred times the size of Indian Pines.
MAX_VALUES = 2**29


def repair(
    scene: Any,
    out: FilePath | None = None,
    *,
    variable: str | None = None,
    nodata: float | str | None = None,
    mask: Any = None,
    band_axis: int | str | None = None,
) -> Any:
    """Restore the values that a transfer in text mode has lowered, as in Indian Pines.

    Such a transfer turns each byte 13 into 10. That leaves some 16-bit counts 768 too low, and
    each is recognised by its pixel's other bands. A scene without this damage stays as it is.

    Parameters
    ----------
    scene : path, array, xarray object, Scene, or what `load_indian_pines` returns
        Whole counts, stored in any type. An array's bands may lie along any axis.
    out : path, optional
        The copy to write, also of an intact scene: .mat, .npy or .tif.
    variable, nodata, mask, band_axis
        As for `open_scene`. Pixels outside the mask stay as they are.

    Returns
    -------
    dict or named tuple
        The number of values `changed`, and whether the scene was `damaged`. The attribute `cube`
        holds the values. For the named tuple of `load_indian_pines`, another such tuple.

    Examples
    --------
    >>> distributed = hp.load_indian_pines(repaired=False)
    >>> hp.repair(distributed.cube, out="indian_pines.mat").changed
    116612
    >>> int(hp.repair(distributed).cube[20, 20, 0])
    3505
    """
    opened = open_scene(
        scene.cube if isinstance(scene, LabelledCube) else scene,
        variable,
        nodata=nodata,
        mask=mask,
        band_axis=band_axis,
    )
    if out:
        check_cube_file(Path(out))
        check_outputs([Path(out)], opened.files)
    if math.prod(opened.shape) > MAX_VALUES:
        raise InputError(f"{opened.name} has over {MAX_VALUES:,} values. Repair a crop of it.")
    stored = opened.stored(opened.whole)
    stored = stored[..., 0] if stored.shape[2] == 1 else stored  # Perhaps a table of spectra.
    damaged = is_damaged(stored)
    bare = opened.format.startswith(("array", "NumPy", "MAT"))  # These do not name their axes.
    axis = band_axis_of(stored) if bare and damaged and band_axis is None else -1
    cube = mended(stored, axis) if damaged else np.array(stored)
    if mask is not None:
        outside = opened.masked(opened.whole)
        cube[outside] = stored[outside]
    if out:
        write_together({Path(out): cube_file(Path(out), cube, axis, opened)})
    if isinstance(scene, LabelledCube):
        return scene._replace(cube=cube)
    summary: Any = Summary(
        words=_text,
        path=name_of(scene, opened.name),
        values=cube.size,
        whole_counts=damaged or holds_counts(stored),
        damaged=damaged,
        changed=int(np.count_nonzero(cube > stored)),
        outputs=[str(out)] if out else [],
    )
    summary.cube = cube
    return summary


def _text(summary: Summary) -> str:
    path, changed, values = summary["path"], summary["changed"], summary["values"]
    if summary["damaged"]:
        finding = (
            f"A transfer in text mode damaged {path}.\n"
            f"Changed {changed:,} of its {values:,} values ({changed / values:.2%}), raising each "
            f"by {SHIFT}.\nAbout 1 value in 256 stays 3 too low, which cannot be told from noise."
        )
    elif summary["whole_counts"]:
        finding = f"{path} is intact: it shows no damage from a transfer in text mode."
    else:
        finding = (
            f"Changed no value: {path} does not hold whole 16-bit counts, in which alone the "
            "damage shows. If it was rescaled, repair the file that it came from."
        )
    return "\n".join([finding, *(f"Wrote {file}." for file in summary["outputs"])])


class _Command(ModuleType):
    """`hyperpursuit.repair` is both this module and, like every command, a function."""

    __call__ = __wrapped__ = staticmethod(repair)


sys.modules[__name__].__class__ = _Command
sys.modules[__name__].__doc__ = repair.__doc__
