"""The algorithms as their descriptions read, in plain NumPy: references for tests and timings."""

from itertools import combinations, pairwise

import numpy as np
from scipy import linalg, stats

from hyperpursuit.core.pursuit.search import even_edges


class PlainPursuit:
    """Projection pursuit that works out the whole index afresh for every candidate."""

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


def plain_dbfe(X, y):
    """Return DBFE's eigenvalues and its features as columns, a pair of classes at a time."""
    groups = [X[y == label] for label in np.unique(y)]
    pairs = combinations(groups, 2)
    total = sum(_boundary_scatter(a, b, truncate=len(groups) > 2) for a, b in pairs)
    values, vectors = np.linalg.eigh(total / len(groups) ** 2)
    return values[::-1], vectors[:, ::-1]


class _Law:
    def __init__(self, samples):
        covariance = np.atleast_2d(np.cov(samples.T))
        self.mean, self.precision = samples.mean(axis=0), np.linalg.inv(covariance)
        self.log_det = np.linalg.slogdet(covariance)[1]

    def slope(self, x):
        return (x - self.mean) @ self.precision

    def distance(self, x):
        return np.sum(self.slope(x) * (x - self.mean), axis=1)


def _margin(first, second, x):
    return (first.distance(x) - second.distance(x) + first.log_det - second.log_det) / 2


def _n_correct(a, b):
    laws = _Law(a), _Law(b)
    return np.sum(_margin(*laws, a) < 0) + np.sum(_margin(*laws, b) > 0)


def _boundary_scatter(a, b, truncate):
    laws, limit = (_Law(a), _Law(b)), stats.chi2.ppf(0.95, a.shape[1])
    kept = [
        x[(sign * _margin(*laws, x) < 0) & (law.distance(x) < limit)]
        for x, law, sign in zip((a, b), laws, (1, -1), strict=True)
    ]
    normals = []
    for own in (0, 1):
        x, far = kept[own], laws[own].distance(kept[1 - own])
        targets = kept[1 - own][np.argsort(far)[: max(5, np.sum(far < limit))]]
        step = targets[np.linalg.norm(x[:, None] - targets, axis=2).argmin(axis=1)] - x
        square = np.sum(step @ (laws[0].precision - laws[1].precision) * step, axis=1) / 2
        linear = np.sum((laws[0].slope(x) - laws[1].slope(x)) * step, axis=1)
        root = np.sqrt(linear**2 - 4 * square * _margin(*laws, x))
        first, second = (-linear + root) / (2 * square), (-linear - root) / (2 * square)
        points = x + np.where((first >= 0) & (first <= 1), first, second)[:, None] * step
        normals.append(laws[0].slope(points) - laws[1].slope(points))
    unit = np.vstack(normals) / np.linalg.norm(np.vstack(normals), axis=1, keepdims=True)
    scatter = unit.T @ unit / len(unit)
    if not truncate:
        return scatter
    values, vectors = (part[..., ::-1] for part in np.linalg.eigh(scatter))
    count, needed = 1, 0.95 * _n_correct(a, b)
    while _n_correct(a @ vectors[:, :count], b @ vectors[:, :count]) < needed:
        count += 1
    return vectors[:, :count] * values[:count] @ vectors[:, :count].T
