"""Mend a scene that a transfer in text mode has damaged."""

from hyperpursuit.core.damage import band_axis_of, is_damaged, mended
from hyperpursuit.splits import LabelledCube


def repair(scene: LabelledCube) -> LabelledCube:
    """Return the scene with its high bytes restored, or as it is if it shows no such damage."""
    if not is_damaged(scene.cube):
        return scene
    return scene._replace(cube=mended(scene.cube, band_axis_of(scene.cube)))
