"""Time the library beside scikit-learn and Spectral Python, and print a Markdown table."""

import logging
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import spectral
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from threadpoolctl import threadpool_limits

from hyperpursuit import (
    DecisionBoundaryFeatures,
    DiscriminantFeatures,
    Echo,
    GaussianClassifier,
    ProjectionPursuit,
    load_indian_pines,
)
from hyperpursuit.splits import ClassPlan, random_split

spectral.settings.show_progress = False
logging.getLogger("spectral").setLevel(logging.ERROR)
scene = load_indian_pines()
plans = [ClassPlan(label, 220, 1) for label in (2, 3, 5, 6, 8, 10, 11, 14)]
X, y = scene.samples(random_split(scene.labels, plans, np.random.default_rng(0)).train)


def row(task: str, threads: int, *contenders: Callable[[], object]) -> None:
    with threadpool_limits(threads):
        ours, *peers = (min(timeit.repeat(run, number=1, repeat=7)) for run in contenders)
    print(
        f"| {task} | {threads} | {1000 * ours:.0f} | "
        + " | ".join(f"{t / ours:.1f}×" for t in peers)
        + " |"
    )


def compare(step: int, tiles: int, threads: int) -> None:
    """Each task is a fit and then a pass over the whole image."""
    train, cube = X[:, ::step].astype(float), np.tile(scene.cube[..., ::step], (tiles, tiles, 1))
    pixels = cube.reshape(-1, cube.shape[2])
    size = f"{len(pixels):,} × {pixels.shape[1]}"

    def classes() -> object:
        return spectral.create_training_classes(train[:, None], y[:, None])

    peers = (
        lambda: QuadraticDiscriminantAnalysis().fit(train, y).predict(pixels),
        lambda: spectral.GaussianClassifier(classes()).classify_image(cube),
    )
    row(f"ML, {size}", threads, lambda: GaussianClassifier().fit(train, y).predict(pixels), *peers)
    row(
        f"ECHO, {size}",
        threads,
        lambda: Echo(GaussianClassifier().fit(train, y)).predict(cube),
        *peers,
    )
    row(
        f"DA, {size}",
        threads,
        lambda: DiscriminantFeatures().fit(train, y).transform(pixels),
        lambda: LinearDiscriminantAnalysis(solver="eigen").fit(train, y).transform(pixels),
        lambda: spectral.linear_discriminant(classes()).transform(cube),
    )


print("| Task, pixels × bands | Threads | Ours (ms) | scikit-learn | Spectral Python |")
print("| :-- | --: | --: | --: | --: |")
for case in [(8, 1, 1), (8, 5, 1), (8, 5, 2), (1, 2, 1), (1, 2, 2)]:
    compare(*case)

print("\n| Fit with no peer | Ours (ms) |\n| :-- | --: |")
for model in (
    ProjectionPursuit(22),
    ProjectionPursuit(22, candidates="average"),
    DecisionBoundaryFeatures(22),
):
    seconds = min(timeit.repeat(partial(model.fit, X, y), number=1, repeat=3))
    print(f"| `{model}` | {1000 * seconds:.0f} |")
