"""Run the baselines on the panel. Nothing here depends on our own methods."""

from collections.abc import Sequence

import pandas as pd

from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.comparison.baselines import Baselines
from hyperpursuit.studies.comparison.contest import scored
from hyperpursuit.studies.panel.protocols import draws


def baseline_draws(
    scene: LabelledCube, name: str, protocols: Sequence[str], seeds: Sequence[int]
) -> pd.DataFrame:
    baselines = Baselines(scene)
    return pd.DataFrame(
        {**draw, "method": method, **scored(found.flat[split.test], scene.labels.flat[split.test])}
        for draw, split in draws(scene, name, protocols, seeds)
        for method, found in baselines.maps(split.train, draw["seed"], split.test)
    )
