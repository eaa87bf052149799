"""The method with no settings: a few experts and uses of neighbours, weighted by validation."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np

from hyperpursuit.auto import ellipsoids
from hyperpursuit.auto.ensemble import AFFINITY, EVIDENCE, PROPAGATED, SMOOTHED, Ensemble
from hyperpursuit.auto.features import fit_features
from hyperpursuit.auto.kernel_ridge import fit_kernel_ridge, scene_metrics, whitened
from hyperpursuit.auto.novelty import Novelty, fit_novelty, rejection_limits
from hyperpursuit.auto.spatial import Edges
from hyperpursuit.auto.stacking import Stacking
from hyperpursuit.auto.surroundings import Crop, look_around
from hyperpursuit.core.folds import Fold, halved_blocks, spatial_blocks, spatial_folds
from hyperpursuit.core.labels import Labels, evenly
from hyperpursuit.core.model import Model
from hyperpursuit.core.scene import Progress, Scene, silently
from hyperpursuit.kernels.threads import one_blas_thread, ordered_map

# Validation here compares settings, and cannot spare the pixels that a wider buffer would cost.
_BUFFER = 1
# Held-out pixels times classes. More would take memory, and settle nothing further.
_MOST_SCORES = 100_000
# More threads than this would only wait for Python's lock.
_MOST_FOLDS_AT_ONCE = 3
# The ridge of the ellipsoids of smoothed features, until each class has so many blocks.
_FIELD_RIDGE, _MANY_BLOCKS = 0.01, 40
# The kernels' ridge. It grows with the size of the patches, whose pixels repeat one another.
_RIDGE, _RIDGE_POWER, _MOST_RIDGE = 0.04, 0.8, 0.25


class AutoFit:
    """Holds all that `auto` reads of a scene, so that further models of its labels are cheap.

    Without `spatial`, the models map each pixel alone.
    """

    @one_blas_thread()
    def __init__(
        self, scene: Scene, training: Labels, spatial: bool = True, progress: Progress = silently
    ) -> None:
        self._training, self._spatial = training, spatial
        self.features = fit_features(scene, training)
        whole_blocks = spatial_blocks(training)
        self._blocks = blocks = halved_blocks(training, whole_blocks)
        self._one_place = blocks.max() - whole_blocks.max() > len(training.counts) / 2
        scored, most = np.zeros(len(training), bool), _MOST_SCORES // len(training.counts) ** 2
        scored[evenly(training.class_index, max(10, most))] = True
        folds = (
            Fold(kept, held & scored) for kept, held in spatial_folds(training, blocks, _BUFFER)
        )
        self._folds = [fold for fold in folds if fold.held.any()]
        self._around = around = look_around(
            scene, training, self.features, self._folds, spatial, progress
        )
        self._metrics = scene_metrics(self.features)
        self._ridge = min(_RIDGE * (len(blocks) / len(set(blocks))) ** _RIDGE_POWER, _MOST_RIDGE)
        self._choices = [
            ellipsoids.choose_hyperparameters(around.pixels, self._folds),
            ellipsoids.fixed_hyperparameters(_FIELD_RIDGE)
            if spatial and len(set(blocks)) < _MANY_BLOCKS * len(training.counts)
            else ellipsoids.choose_hyperparameters(
                around.fields, [*map(around.widened, self._folds)]
            ),
        ]

    @one_blas_thread()
    def model(self, kept: np.ndarray | None = None) -> Model:
        """Return the model of all the labels, or refit its experts to those `kept`.

        A refit keeps the features, the regularisation, the weights, the priors and the rejection.
        """
        model, ensemble = self._fitted
        return model if kept is None else replace(model, spatial=self._with_experts(kept, ensemble))

    def stacked(
        self, stacking: Stacking, without: Collection[str] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the weights and the log priors, `without` some kinds of `EVIDENCE`."""
        training, (held, evidence) = self._training, self._held_out
        allowed = (self._unweighted.weights > 0) & ~np.isin(EVIDENCE, [*without])
        if self._spatial:  # The weights must also serve far from the labels, and on other scenes.
            alone = evidence.copy()
            alone[..., PROPAGATED], alone[..., AFFINITY] = evidence[..., SMOOTHED], 0
            held, evidence = np.tile(held, 2), np.concatenate([evidence, alone])
        truth, blocks = training.class_index[held], self._blocks[held]
        weights = stacking.weights(evidence, truth, blocks, allowed)
        return weights, stacking.log_priors(self._survey[0] @ weights, training.counts)

    def evidence_at(self, scene: Scene, positions: np.ndarray) -> np.ndarray:
        """Return the evidence (positions, classes, kinds) in a scene that fits in memory."""
        planes = self.features.read(scene, scene.whole)
        return _evidence_at(self._unweighted, planes, self._training, positions)[0]

    @cached_property
    def _fitted(self) -> tuple[Model, Ensemble]:
        training, features = self._training, self.features
        weights, log_priors = self.stacked(Stacking())
        ensemble = replace(
            self._unweighted, weights=weights, log_priors=log_priors, novelty=self._survey[1]
        )
        method = {
            "name": "auto",
            "spatial": self._spatial,
            "validated": bool(self._folds),
            "weights": dict(zip(EVIDENCE, weights.tolist(), strict=True)),
            "priors": np.exp(log_priors).round(4).tolist(),
            "regularisations": [each._asdict() for each in self._choices[0].regularisations],
            "smoothing_steps": ensemble.smoothing_steps,
            "label_propagation": float(weights[SMOOTHED + 1 :].sum().round(2)),
            "pseudo_labels": len(self._around.fields) - len(training),
            "lone_bands": (training.bands[features.lone_bands] + 1).tolist(),
        }
        model = Model(
            training.bands, features.centre, features.components, (), training.legend, method,
            spatial=ensemble,
        )  # fmt: skip
        return model, ensemble

    @cached_property
    def _held_out(self) -> tuple[np.ndarray, np.ndarray]:
        """Some held-out labels' indices, and the evidence (labels, classes, kinds) there."""
        unweighted, around = self._unweighted, self._around

        def of_fold(place: int) -> list[tuple[np.ndarray, np.ndarray]]:
            kept, held = self._folds[place]
            ensemble = self._with_experts(kept, unweighted)
            if not self._spatial:
                return [
                    (np.flatnonzero(held), ensemble.pixel_evidence(around.pixels.spectra[held]))
                ]
            crops = (crop for crop in around.crops if crop.fold == place)
            return [(crop.held, self._in_crop(ensemble, crop, kept)) for crop in crops]

        none = np.empty(0, int), np.empty((0, len(self._training.counts), len(EVIDENCE)))
        parts = chain(*ordered_map(of_fold, range(len(self._folds)), _MOST_FOLDS_AT_ONCE))
        held, found = zip(none, *parts, strict=True)
        return np.concatenate(held), np.concatenate(found)

    @cached_property
    def _unweighted(self) -> Ensemble:
        """The experts of all the labels. Each weight that may be used is 1."""
        features, n_classes = self.features, len(self._training.counts)
        empty = Ensemble(
            features.bad_values, features.polar, features.edge_weights, self._spatial, (), (),
            np.zeros(n_classes), 1.0 * (self._spatial | (np.arange(len(EVIDENCE)) < SMOOTHED)),
            np.zeros(n_classes), fit_novelty(self._around.pixels, self._around.fields),
        )  # fmt: skip
        return self._with_experts(np.ones(len(self._training), bool), empty)

    def _with_experts(self, kept: np.ndarray, ensemble: Ensemble) -> Ensemble:
        (angle, evened), (pixels, fields) = self._metrics, self._around.subsets(kept)
        kernels = (
            fit_kernel_ridge(pixels, angle, self._ridge),
            fit_kernel_ridge(pixels, whitened(evened, pixels), self._ridge),
            fit_kernel_ridge(fields, whitened(evened, fields), _RIDGE),
        )
        fitted = [*map(ellipsoids.fit_ellipsoids, (pixels, fields), self._choices)]
        return replace(
            ensemble, kernels=kernels, ellipsoids=fitted, log_counts=np.log(pixels.counts)
        )

    def _in_crop(self, ensemble: Ensemble, crop: Crop, kept: np.ndarray) -> np.ndarray:
        training, window = self._training, crop.window
        at = training.rows[crop.held] - window.top, training.columns[crop.held] - window.left
        places = np.ravel_multi_index(at, window.shape)
        return _evidence_at(ensemble, crop.features, training.within(window, kept), places)[0]

    @cached_property
    def _survey(self) -> tuple[np.ndarray, Novelty]:
        """The evidence at a sample of the scene's pixels; and the limits of rejection."""
        ensemble, around = self._unweighted, self._around
        found = [
            _evidence_at(ensemble, planes, None, np.flatnonzero(~np.isnan(planes[0]))[::7])
            for planes in self.features.patches
        ]
        held_out = [np.empty((2, 0))]
        for fold in self._folds:
            novelty, own = fit_novelty(*around.subsets(fold.kept)), np.flatnonzero(fold.held)
            samples = enumerate((around.pixels, around.fields))
            held_out.append(np.array([novelty.log_radii(k, s.spectra[own]) for k, s in samples]))
        # The labels stand in for a sample that has found no data.
        some = around.pixels.spectra[:: 1 + len(around.pixels) // 10]
        found.append(
            (
                ensemble.pixel_evidence(some),
                np.array([ensemble.novelty.log_radii(k, some) for k in (0, 1)]),
            )
        )
        evidence, radii = zip(*found, strict=True)
        limits = rejection_limits(np.hstack(held_out), np.hstack(radii), self._one_place)
        return np.concatenate(evidence), ensemble.novelty._replace(limits=limits.round(2))


def _evidence_at(
    ensemble: Ensemble, planes: np.ndarray, training: Labels | None, places: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the evidence (places, classes, kinds) and the log radii (2, places) in some planes."""
    evidence = np.zeros((len(places), len(ensemble.log_priors), len(EVIDENCE)), np.float32)
    radii = np.empty((2, len(places)))

    def inside(part: slice) -> np.ndarray:
        return np.flatnonzero((part.start <= places) & (places < part.stop))

    def keep(kind: int, part: slice, values: np.ndarray) -> None:
        own = inside(part)
        evidence[own, :, kind] = values[:, places[own] - part.start].T

    def gauge(group: int, part: slice, polar: np.ndarray) -> None:
        own = inside(part)
        radii[group, own] = ensemble.novelty.log_radii(group, polar[places[own] - part.start])

    edges = Edges(planes, ensemble.edge_weights) if ensemble.spatial else None
    features = planes.astype(np.float32, "C")
    ensemble.weigh(features, edges, training, keep, gauge if training is None else None)
    return evidence, radii
