"""Our time beside the faster peer's, with equal threads."""

import logging
from functools import partial

import numpy as np
import spectral
from inputs import CASES, PINES, made_up, pines, training_positions
from plain import PlainPursuit, plain_dbfe
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from threadpoolctl import threadpool_limits
from timing import best_times

import hyperpursuit as hp
from hyperpursuit.core.pursuit.search import Search
from hyperpursuit.core.statistics import class_statistics
from hyperpursuit.studies.comparison.baselines import searched_svm

spectral.settings.show_progress = False
logging.getLogger("spectral").setLevel(logging.ERROR)
SKLEARN, SPECTRAL = "scikit-learn", "Spectral Python"
# Pixels, features, classes, type and memory order.
SHAPES = [
    (10_000, 3, 2, "float64", "C"),
    (10_000, 22, 8, "uint16", "F"),
    (10_000, 400, 2, "float32", "C"),
    (10_000, 400, 50, "float64", "F"),
    (100_000, 3, 50, "float32", "F"),
    (100_000, 60, 16, "float32", "C"),
    (100_000, 200, 2, "float64", "F"),
    (2_000_000, 3, 2, "uint16", "C"),
]


def rows():
    with threadpool_limits(1):
        for group in (*THREADED, _shapes, _searches, _auto):
            yield from group()


def row_of(work, ours, theirs, unit="ms"):
    """`theirs` maps each peer to its measure, and the least counts."""
    peer, scale = min(theirs, key=theirs.get), 1000 if unit == "ms" else 1
    measures = {"ours": scale * ours, "peer": peer, "theirs": scale * theirs[peer], "unit": unit}
    return {"work": work, "threads": 1, **measures, "ratio": theirs[peer] / ours}


def _race(work, ours, peers, rounds=3):
    ours()  # Loads or compiles the kernels.
    own, *theirs = best_times(ours, *peers.values(), rounds=rounds)
    return row_of(work, own, dict(zip(peers, theirs, strict=True)))


def _classes(X, y):
    return spectral.create_training_classes(X[:, None], y[:, None])


def _spectral_fit(X, y):
    """Spectral Python inverts its covariances on first use, so a fit includes one pixel."""
    model = spectral.GaussianClassifier(_classes(X, y))
    model.classify_image(X[:1, None])
    return model


def _predict_race(work, X, y, pixels):
    ours, qda = hp.GaussianClassifier().fit(X, y), QuadraticDiscriminantAnalysis().fit(X, y)
    peers = {
        SKLEARN: partial(qda.predict, pixels),
        SPECTRAL: partial(_spectral_fit(X, y).classify_image, pixels[:, None]),
    }
    return _race(work, partial(ours.predict, pixels), peers)


def _prediction():
    for count, bands in [(500_000, 22), (100_000, 200)]:
        yield _predict_race(f"ML predict, {count:,} × {bands}", *pines(count, bands))


def _shapes():
    for count, bands, classes, dtype, order in SHAPES:
        X, y, pixels = made_up(count, bands, classes, 3 * bands + 50)
        work = f"ML predict, {count:,} × {bands}, {classes} classes, {dtype} {order}"
        yield _predict_race(work, X, y, pixels.astype(dtype, order=order))
    for bands, classes in [(3, 2), (22, 8), (200, 8), (400, 50)]:
        X, y, _ = made_up(1, bands, classes, 3 * bands + 50)
        peers = {
            SKLEARN: partial(QuadraticDiscriminantAnalysis().fit, X, y),
            SPECTRAL: partial(_spectral_fit, X, y),
        }
        work = f"ML fit, {bands} features, {classes} classes"
        yield _race(work, partial(hp.GaussianClassifier().fit, X, y), peers)


def _discriminant():
    for count, bands, dtype in [
        (21_025, 200, "uint16"),
        (500_000, 22, "uint16"),
        (500_000, 22, "float64"),
        (500_000, 200, "float64"),
    ]:
        X, y, pixels = pines(count, bands, dtype)
        peers = {
            SKLEARN: partial(
                _transformed, LinearDiscriminantAnalysis(solver="eigen"), X, y, pixels
            ),
            SPECTRAL: partial(_spectral_transformed, X, y, pixels),
        }
        ours = partial(_transformed, hp.DiscriminantFeatures(), X, y, pixels)
        yield _race(f"DA fit and transform, {count:,} × {bands}, {dtype}", ours, peers)


def _transformed(model, X, y, pixels):
    return model.fit(X, y).transform(pixels)


def _spectral_transformed(X, y, pixels):
    return spectral.linear_discriminant(_classes(X, y)).transform(pixels[:, None])


def _echo():
    X, y, pixels = pines(145 * 145, 22, "uint16")
    image = np.tile(pixels.reshape(145, 145, 22), (14, 14, 1))[:2000, :2000].copy()
    ours = partial(hp.Echo(hp.GaussianClassifier().fit(X, y)).predict, image)
    peer = partial(_spectral_fit(X, y).classify_image, image)
    yield _race("ECHO, 2,000 × 2,000 × 22", ours, {f"{SPECTRAL}, per pixel": peer})


def _searches():
    X, y, _ = pines(1, 200)
    search = Search(class_statistics(X, y), "multispec")
    search.run(22, hybrid=False, stop_on_small_gain=False)
    tried, plain = list(search.groupings), PlainPursuit(X, y)
    part = tried[len(tried) // 16 :: len(tried) // 8]
    (seconds,) = best_times(lambda: [plain.score(edges) for edges in part], rounds=1)
    (ours,) = best_times(partial(hp.ProjectionPursuit(22).fit, X, y))
    peer = f"plain NumPy, from {len(part)} of {len(tried)} groupings"
    yield row_of("PP fit, 1,790 × 200", ours, {peer: seconds * len(tried) / len(part)})
    ours = partial(hp.DecisionBoundaryFeatures().fit, X, y)
    yield _race("DBFE fit, 1,790 × 200", ours, {"plain NumPy": partial(plain_dbfe, X, y)})


def _auto():
    pixels = PINES.cube.reshape(-1, 200).astype(float)
    for name in CASES:
        train, labels = training_positions(name, "fields"), np.zeros_like(PINES.labels)
        labels.flat[train] = PINES.labels.flat[train]
        ours = partial(hp.AutoClassifier().fit_predict, PINES.cube, labels)
        peer = partial(searched_svm, pixels[train], labels.flat[train], pixels)
        yield _race(f"auto fit and map, {name}", ours, {"tuned SVM": peer}, rounds=1)


# These are timed on two threads too.
THREADED = _prediction, _discriminant, _echo
