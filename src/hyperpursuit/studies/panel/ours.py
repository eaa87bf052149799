"""Run our methods on the panel: `auto`, also under other constants and for novelty; DA; PPDA."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from hyperpursuit.auto.ensemble import Ensemble
from hyperpursuit.auto.fit import AutoFit
from hyperpursuit.auto.stacking import Stacking
from hyperpursuit.core.chain import fit_chain
from hyperpursuit.core.mapping import posteriors_in
from hyperpursuit.core.presets import METHODS
from hyperpursuit.errors import SingularCovarianceError
from hyperpursuit.kernels.threads import one_blas_thread
from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.comparison import names
from hyperpursuit.studies.comparison.contest import scored
from hyperpursuit.studies.comparison.ours import training_of
from hyperpursuit.studies.panel.protocols import draw_split, draws

# The constants among which each scene's are chosen on the other scenes.
_CANDIDATES = [
    Stacking(towards_fields=towards, across=across, share_power=power)
    for towards, across, power in product((0.1, 0.4, 0.8), (0.35, 0.7, 1.4), (0.0, 0.6, 1.0))
]


def auto_draws(
    scene: LabelledCube, name: str, protocols: Sequence[str], seeds: Sequence[int]
) -> pd.DataFrame:
    """Return a row for `auto`, and one, with no method, for each candidate's `constants`."""
    rows = []
    for draw, (train, test) in draws(scene, name, protocols, seeds):
        opened, training = training_of(scene, train)
        fit, truth = AutoFit(opened, training), scene.labels.flat[test]
        judged = posteriors_in(fit.model(), opened, training, opened.whole)
        assert judged.rejected is not None
        numbers, rejected = np.array(training.legend.numbers), judged.rejected.flat[test]
        found = numbers[judged.planes.argmax(axis=0).flat[test]] * ~rejected
        rows.append(
            {**draw, "method": names.AUTO, **scored(found, truth), "rejected": rejected.mean()}
        )
        evidence = fit.evidence_at(opened, test)
        for place, candidate in enumerate(_CANDIDATES):
            weights, log_priors = fit.stacked(candidate)
            found = numbers[np.argmax(evidence @ weights + log_priors, axis=1)] * ~rejected
            rows.append({**draw, "constants": place, "accuracy": np.mean(found == truth)})
    return pd.DataFrame(rows)


@one_blas_thread()
def chain_draws(
    scene: LabelledCube, name: str, protocols: Sequence[str], seeds: Sequence[int]
) -> pd.DataFrame:
    """Run the chains as `classify` does. A draw whose classes are too small for one has no row."""
    rows = []
    for draw, split in draws(scene, name, protocols, seeds):
        (X, y), (pixels, truth) = (scene.samples(positions) for positions in split)
        for method in names.CHAINS:
            chain = METHODS[method.lower()].chain
            assert chain
            with suppress(SingularCovarianceError):
                components, scores = fit_chain(chain, X.astype(float), y)
                found = np.unique(y)[scores.classify(pixels @ components.T)]
                rows.append({**draw, "method": method, **scored(found, truth)})
    return pd.DataFrame(rows)


def novelty_draws(
    scene: LabelledCube, name: str, protocols: Sequence[str], seeds: Sequence[int]
) -> pd.DataFrame:
    """Leave out each class in turn, with a new seed, and rank its pixels against the others'."""
    rows, classes = [], np.unique(scene.labels[scene.labels > 0])
    for protocol, (seed, label) in product(protocols, enumerate(classes.tolist(), seeds[0])):
        train, test = draw_split(scene.labels, protocol, seed)
        draw, new = {"scene": name, "protocol": protocol, "class": label}, scene.labels == label
        for score, values in _novelty_scores(scene, train[~new.flat[train]], test, seed):
            rows.append({**draw, "score": score, "auroc": roc_auc_score(new.flat[test], values)})
    return pd.DataFrame(rows)


def _novelty_scores(
    scene: LabelledCube, train: np.ndarray, test: np.ndarray, seed: int
) -> Iterator[tuple[str, np.ndarray]]:
    opened, training = training_of(scene, train)
    model = AutoFit(opened, training).model()
    planes, _, novelty, features = posteriors_in(model, opened, training, opened.whole, True)
    assert isinstance(model.spatial, Ensemble) and novelty is not None and features is not None
    yield "auto's novelty", novelty.flat[test]
    posteriors, smoothed = (part.reshape(len(part), -1)[:, test].T for part in (planes, features))
    radii = model.spatial.novelty.models[1].distances(model.spatial.polar(smoothed))
    yield "radius to the winning class", radii[np.arange(len(test)), posteriors.argmax(axis=1)]
    yield "top posterior", -posteriors.max(axis=1)
    (X, y), pixels = scene.samples(train), scene.samples(test)[0]
    nearest = NearestNeighbors(n_neighbors=3).fit(X / X.std(axis=0))
    yield "3 nearest labels", nearest.kneighbors(pixels / X.std(axis=0))[0].mean(axis=1)
    forest = RandomForestClassifier(random_state=seed).fit(X, y)
    yield "random forest's vote", -forest.predict_proba(pixels).max(axis=1)
