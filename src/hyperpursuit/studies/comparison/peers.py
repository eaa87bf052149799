"""The classifiers that a Python user would otherwise pick."""

from itertools import product

import numpy as np
from scipy import ndimage
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

PENALTIES = 10.0 ** np.arange(-1, 6)
GAMMAS = 10.0 ** np.arange(-5, 1)
_FOLDS = 5
_MAJORITY_SIDE = 7


def searched_svm(X: np.ndarray, y: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """Standardise, tune an RBF-SVM and classify `pixels`, as users do it. This is what is timed."""
    search = GridSearchCV(SVC(), {"C": PENALTIES, "gamma": GAMMAS}, cv=_FOLDS)
    return make_pipeline(StandardScaler(), search).fit(X, y).predict(pixels)


def tuned_svm(X: np.ndarray, y: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """Return the labels of `searched_svm` several times sooner, by sharing each kernel matrix."""
    scaler = StandardScaler().fit(X)
    X = scaler.transform(X)
    scores: dict[tuple[float, float], list[float]] = {}
    squares = euclidean_distances(X, squared=True)
    for gamma, (kept, held) in product(GAMMAS, StratifiedKFold(_FOLDS).split(X, y)):
        kernel = np.exp(-gamma * squares[:, kept])
        for penalty in PENALTIES:
            model = SVC(C=penalty, kernel="precomputed").fit(kernel[kept], y[kept])
            scores.setdefault((penalty, gamma), []).append(
                np.mean(model.predict(kernel[held]) == y[held])
            )
    penalty, gamma = max(sorted(scores), key=lambda key: np.mean(scores[key]))
    model = SVC(C=penalty, kernel="precomputed").fit(np.exp(-gamma * squares), y)
    parts = np.array_split(scaler.transform(pixels), -(-len(pixels) // 2000))
    kernels = (np.exp(-gamma * euclidean_distances(part, X, squared=True)) for part in parts)
    return np.concatenate([model.predict(kernel) for kernel in kernels])


def majority_filtered(labels: np.ndarray) -> np.ndarray:
    """Give each pixel the commonest label of its 7 × 7 window. A tie keeps its own, if that won."""
    classes, window = np.unique(labels), np.ones((_MAJORITY_SIDE,) * 2)
    own = [(labels == label).astype(float) for label in classes]
    votes = [ndimage.correlate(plane, window, mode="constant") + plane / 2 for plane in own]
    return classes[np.argmax(votes, axis=0)]


def random_forest(X: np.ndarray, y: np.ndarray, pixels: np.ndarray, seed: int) -> np.ndarray:
    return RandomForestClassifier(random_state=seed).fit(X, y).predict(pixels)
