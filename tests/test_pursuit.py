"""The compiled search against one that recomputes everything for every candidate."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from hyperpursuit import DiagonalShrinkage, GaussianClassifier, ProjectionPursuit
from hyperpursuit.bhattacharyya import bhattacharyya
from hyperpursuit.mathematics.pursuit.search import even_edges
from hyperpursuit.splits import ClassPlan, random_split


class BruteForce:
    def __init__(self, X, y, kind="multispec"):
        groups = [X[y == c] for c in np.unique(y)]
        self.means = np.array([g.mean(0) for g in groups])
        self.covariances = np.array([np.cov(g.T) for g in groups])
        self.counts, self.kind = [len(g) for g in groups], kind
        self.pairs = list(combinations(range(len(groups)), 2))

    def index(self, A):
        m, S = self.means @ A.T, A @ self.covariances @ A.T
        i, j = np.transpose(self.pairs)
        M, gap = (S[i] + S[j]) / 2, (m[j] - m[i])[..., None]
        log_det = np.linalg.slogdet(S)[1]
        quadratic = (gap * np.linalg.solve(M, gap)).sum(axis=(1, 2))
        return min(quadratic / 8 + np.linalg.slogdet(M)[1] / 2 - (log_det[i] + log_det[j]) / 4)

    def candidates(self, start, stop):
        width = stop - start
        m, S = self.means[:, start:stop], self.covariances[:, start:stop, start:stop]
        pairs = [(i, j) for i, j in self.pairs if min(self.counts[i], self.counts[j]) > width]
        found = [np.ones(width)]
        if self.kind != "average":
            found += [np.linalg.solve(S[i] + S[j], m[j] - m[i]) for i, j in pairs]
            for i, j in pairs if self.kind == "full" else []:
                values, vectors = np.linalg.eig(np.linalg.solve(S[j], S[i]))
                found.append(vectors[:, np.argmax(values + 1 / values)].real)
            found += list(np.eye(width))
        return found

    def score(self, edges):
        options = [self.candidates(*group) for group in pairwise(edges)]
        rows = [group[0] for group in options]
        best, quiet, g = self.index(linalg.block_diag(*rows)), 0, 0
        while quiet < len(rows):
            quiet += 1
            for option in options[g]:
                trial = [*rows[:g], option, *rows[g + 1 :]]
                if (value := self.index(linalg.block_diag(*trial))) > best * (1 + 1e-9):
                    rows, best, quiet = trial, value, 0
            g = (g + 1) % len(rows)
        return best

    def best(self, options):
        scores = [self.score(edges) for edges in options]
        return next(
            pair
            for pair in zip(scores, options, strict=True)
            if pair[0] >= max(scores) * (1 - 1e-9)
        )

    def search(self, k, hybrid=False):
        d, most = self.means.shape[1], min(self.counts) - 1
        edges, seen = even_edges(d, min(k or most, -(-d // most))), []
        score = self.score(edges)
        while len(edges) - 1 < (k or min(d, most)):
            cuts = sorted(
                {(a + b + odd) // 2 for a, b in pairwise(edges) for odd in (0, 1)} - set(edges)
            )
            before, (score, edges) = score, self.best([sorted([*edges, cut]) for cut in cuts])
            if hybrid and len(edges) - 1 < k and edges not in seen:
                seen.append(edges)
                merged = self.best([[e for e in edges if e != cut] for cut in edges[1:-1]])
                if merged[0] >= 0.995 * score:
                    score, edges = merged
            if k is None and score < 1.025 * before:
                break
        return score, [list(group) for group in pairwise(edges)]


@pytest.mark.parametrize("kind", ["average", "multispec", "full"])
@pytest.mark.parametrize("search", ["top-down", "hybrid"])
@pytest.mark.parametrize("seed", [0, 1])
def test_the_search_is_exact(kind, search, seed, spectra):
    X, y = spectra(seed, counts=(9, 30, 25, 40), bands=19, separation=0.5)
    score, groups = BruteForce(X, y, kind).search(6, search == "hybrid")
    model = ProjectionPursuit(6, candidates=kind, search=search).fit(X, y)
    assert model.groups_.tolist() == groups
    assert_allclose(model.projection_index_, score, rtol=1e-9)


@pytest.mark.parametrize("k", [None, 1, 4])
def test_the_search_is_exact_on_real_spectra(k, scene):
    chosen = np.isin(scene.labels, [2, 3, 8, 11, 14])
    X, y = scene.cube[chosen][::8, ::10].astype(float), scene.labels[chosen][::8]
    score, groups = BruteForce(X, y).search(k)
    model = ProjectionPursuit(k).fit(X, y)
    assert model.groups_.tolist() == groups
    assert_allclose(model.projection_index_, score, rtol=1e-9)


def test_hybrid_search_takes_back_a_split_that_stopped_paying(scene):
    chosen = np.isin(scene.labels, [2, 3, 4])
    X, y = scene.cube[chosen][::12, ::4].astype(float), scene.labels[chosen][::12]
    hybrid, top_down = (ProjectionPursuit(8, search=s).fit(X, y) for s in ("hybrid", "top-down"))
    assert hybrid.groups_.tolist() == BruteForce(X, y).search(8, hybrid=True)[1]
    assert hybrid.groups_.tolist() != top_down.groups_.tolist()


def test_refinement_raises_the_index_that_the_components_really_reach(spectra):
    X, y = spectra(bands=15, separation=0.4)
    plain, refined = (ProjectionPursuit(3, refine=flag).fit(X, y) for flag in (False, True))
    assert refined.projection_index_ > 1.01 * plain.projection_index_
    for model in (plain, refined):
        features = model.transform(X)
        moments = [(features[y == c].mean(0), np.cov(features[y == c].T)) for c in range(3)]
        least = min(bhattacharyya(*a, *b).total for a, b in combinations(moments, 2))
        assert_allclose(model.projection_index_, least)
        for row, (start, stop) in zip(model.components_, model.groups_, strict=True):
            assert_allclose([np.linalg.norm(row), np.linalg.norm(row[start:stop])], 1)


def test_the_papers_22_features_from_22_samples_need_regularising(scene):
    pixels = np.concatenate([np.flatnonzero(scene.labels == c)[::9][:22] for c in (2, 4)])
    X, y = scene.samples(pixels)
    with pytest.raises(ValueError, match="at most 21 features"):
        ProjectionPursuit(22).fit(X, y)
    assert ProjectionPursuit(21).fit(X, y).n_components_ == 21
    shrunk = ProjectionPursuit(22, covariance_estimator=DiagonalShrinkage())
    assert shrunk.fit(X, y).n_components_ == 22


def test_even_edges_put_the_larger_groups_last():
    assert even_edges(11, 3) == (0, 3, 7, 11)


@pytest.mark.parametrize("refine", [False, True])
def test_the_search_stops_short_of_singular_for_the_next_stage(refine, scene):
    """With one sample more than features, flattening a class is the easiest way to raise J."""
    plans = [ClassPlan(label, 8, 1) for label in (2, 3, 10, 11)]
    for seed in range(6):
        X, y = scene.samples(random_split(scene.labels, plans, np.random.default_rng(seed)).train)
        features = ProjectionPursuit(7, refine=refine).fit_transform(X[:, ::3], y)
        for label in np.unique(y):
            assert np.diag(np.linalg.inv(np.corrcoef(features[y == label].T))).max() < 1.001e8
        GaussianClassifier().fit(features, y)
