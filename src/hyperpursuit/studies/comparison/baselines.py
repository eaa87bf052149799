"""The classifiers that a Python user would otherwise pick."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import SuperLU, splu
from skimage.morphology import disk, reconstruction
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from hyperpursuit.splits import LabelledCube
from hyperpursuit.studies.comparison import names

PENALTIES = 10.0 ** np.arange(-1, 6)
GAMMAS = 10.0 ** np.arange(-5, 1)
_FOLDS = 5
_COMPONENTS, _RADII = 4, (1, 3, 6)
# The weight of a pixel's own class in the random walk, beside at most 1 for each neighbour.
_OWN_WEIGHT = 0.02
# The median edge has the weight e^−this, and a seed of the walk counts as this many pixels.
_SHARPNESS, _SEED_WEIGHT = 0.2, 50.0


class Baselines:
    """The baselines on one cube, which share all that does not depend on the labels."""

    def __init__(self, scene: LabelledCube) -> None:
        self._labels, self._shape = scene.labels.ravel(), scene.labels.shape
        self._pixels = scene.cube.reshape(scene.labels.size, -1).astype(float)

    def usual_maps(
        self, train: np.ndarray, seed: int, wanted: np.ndarray
    ) -> Iterator[tuple[str, np.ndarray]]:
        """Yield the commonest baselines' names and maps, from the labels at flat positions.

        To save time, a map that no other is made from is 0 but at the positions `wanted`.
        """
        pixels, X, y = self._pixels, self._pixels[train], self._labels[train]
        yield names.SVM, (svm := tuned_svm(X, y, pixels).reshape(self._shape))
        yield names.FILTERED, majority_filtered(svm, 7)
        forest = RandomForestClassifier(random_state=seed).fit(X, y)
        yield names.FOREST, self._map(wanted, forest.predict(pixels[wanted]))

    def maps(
        self, train: np.ndarray, seed: int, wanted: np.ndarray
    ) -> Iterator[tuple[str, np.ndarray]]:
        """Yield those, and all the others."""
        yield from (usual := dict(self.usual_maps(train, seed, wanted))).items()
        y, svm = self._labels[train], usual[names.SVM]
        shrunk = LinearDiscriminantAnalysis("lsqr", "auto").fit(self._pixels[train], y)
        yield names.LIGHTLY_FILTERED, majority_filtered(svm, 3)
        yield names.LDA, (lda := shrunk.predict(self._pixels).reshape(self._shape))
        yield names.SVM_WALKER, self.diffused(svm, train)
        yield names.LDA_WALKER, self.diffused(lda, train)
        yield names.SEEDED_WALKER, self.diffused(svm, train, _SEED_WEIGHT)
        profiled = tuned_svm(self._profiles[train], y, self._profiles[wanted])
        yield names.PROFILES, self._map(wanted, profiled)

    def diffused(self, labels: np.ndarray, train: np.ndarray, weight: float = 1) -> np.ndarray:
        """Give each pixel the class that a random walk from it meets most. Labels have `weight`."""
        classes = np.unique(self._labels[train])
        sources = (labels.reshape(-1, 1) == classes).astype(float)
        sources[train] = weight * (self._labels[train, None] == classes)
        return classes[self._walk.solve(sources).argmax(axis=1)].reshape(self._shape)

    def _map(self, positions: np.ndarray, labels: np.ndarray) -> np.ndarray:
        plane = np.zeros(self._shape, labels.dtype)
        plane.flat[positions] = labels
        return plane

    @cached_property
    def _components(self) -> np.ndarray:
        scores = PCA(_COMPONENTS, svd_solver="covariance_eigh").fit_transform(self._pixels)
        return scores.T.reshape(-1, *self._shape)

    @cached_property
    def _profiles(self) -> np.ndarray:
        """The extended morphological profiles: openings and closings by reconstruction."""
        planes = [*self._components]
        for plane, radius, sign in product(self._components, _RADII, (1, -1)):
            planes.append(sign * opened_by_reconstruction(sign * plane, radius))
        return np.column_stack([plane.ravel() for plane in planes])

    @cached_property
    def _walk(self) -> SuperLU:
        """Factorise the graph's Laplacian."""
        index = np.arange(len(self._pixels)).reshape(self._shape)
        first = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
        second = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
        guide = self._components.reshape(_COMPONENTS, -1)
        squares = np.sum((guide[:, first] - guide[:, second]) ** 2, axis=0)
        weights = np.exp(-_SHARPNESS * squares / np.median(squares))
        graph = sparse.coo_array((weights, (first, second)), (index.size,) * 2)
        laplacian = sparse.csgraph.laplacian(graph + graph.T)
        system = sparse.csc_array(laplacian + _OWN_WEIGHT * sparse.eye_array(index.size))
        return splu(system, permc_spec="MMD_AT_PLUS_A")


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
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for gamma, (kept, held) in product(GAMMAS, StratifiedKFold(_FOLDS).split(X, y)):
            kernel, bound = np.exp(-gamma * squares[:, kept]), True
            own, others = kernel[kept], kernel[held]
            for penalty in PENALTIES:
                # Once no coefficient reaches the penalty, a larger one gives the same model.
                if bound:
                    model = SVC(C=penalty, kernel="precomputed").fit(own, y[kept])
                    score = np.mean(model.predict(others) == y[held])
                    bound = abs(model.dual_coef_).max() >= penalty
                scores.setdefault((penalty, gamma), []).append(score)
    penalty, gamma = max(sorted(scores), key=lambda key: np.mean(scores[key]))
    model = SVC(C=penalty, kernel="precomputed").fit(np.exp(-gamma * squares), y)
    parts = np.array_split(scaler.transform(pixels), -(-len(pixels) // 2000))
    kernels = (np.exp(-gamma * euclidean_distances(part, X, squared=True)) for part in parts)
    return np.concatenate([model.predict(kernel) for kernel in kernels])


def majority_filtered(labels: np.ndarray, side: int) -> np.ndarray:
    """Give each pixel the commonest label of its window. A tie keeps its own, if that won."""
    classes, window = np.unique(labels), np.ones((side, side))
    own = [(labels == label).astype(float) for label in classes]
    votes = [ndimage.correlate(plane, window, mode="constant") + plane / 2 for plane in own]
    return classes[np.argmax(votes, axis=0)]


def opened_by_reconstruction(plane: np.ndarray, radius: int) -> np.ndarray:
    """Level each bright object that cannot hold a disc of this radius, and keep all others."""
    return reconstruction(ndimage.grey_erosion(plane, footprint=disk(radius)), plane)
