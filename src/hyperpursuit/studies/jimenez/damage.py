"""The evidence that the distributed cube is damaged."""

import numpy as np
import pandas as pd

from hyperpursuit.splits import LabelledCube


def byte_counts(scene: LabelledCube, repaired: LabelledCube) -> pd.DataFrame:
    """Count how often each byte occurs in the cube's values, as distributed and as repaired."""
    versions = {
        "distributed": scene.cube.astype(np.uint16),
        "repaired": repaired.cube.astype(np.uint16),
    }
    return pd.concat(
        pd.DataFrame(
            {"part": part, "byte": np.arange(256)}
            | {
                name: np.bincount((cube >> shift).ravel() % 256, minlength=256)
                for name, cube in versions.items()
            }
        )
        for part, shift in [("low", 0), ("high", 8)]
    )
