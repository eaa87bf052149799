"""The method with no settings, on an image in memory or in a file."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from hyperpursuit.auto.fit import fit_auto
from hyperpursuit.core.labels import Seeds, gather_training
from hyperpursuit.core.mapping import class_numbers, posterior_image
from hyperpursuit.core.scene import ArrayImage, Image
from hyperpursuit.errors import InputError


class AutoClassifier(BaseEstimator):
    """Map an image from a few labelled pixels, with nothing to tune.

    Images are arrays (rows, columns, bands), or scenes from `open_scene`. A pixel with NaN is no
    data, and gets the class 0.

    Parameters
    ----------
    spatial : bool, default=True
        False classifies each pixel by its own spectrum. Fitting may still use neighbours.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    bands_ : ndarray
        The bands in use, counted from 0.
    picked_ : dict
        The settings that validation chose.
    """

    def __init__(self, spatial: bool = True) -> None:
        self.spatial = spatial

    def fit(self, image: ArrayLike | Image, labels: ArrayLike) -> Self:
        """Learn from `labels` (rows, columns), whole numbers with 0 or NaN for unlabelled."""
        scene, plane = _as_image(image), np.nan_to_num(np.asarray(labels, float))
        if plane.shape != scene.shape[:2] or np.any((plane != np.floor(plane)) | (plane < 0)):
            raise InputError(
                f"labels must be whole numbers from 0 up, in the image's shape {scene.shape[:2]}."
            )
        positions = np.flatnonzero(plane)
        values = plane.flat[positions].astype(np.int64)
        training = gather_training(scene, positions, values, scene.unwanted_bands())[0]
        self.model_, self.picked_ = fit_auto(scene, training, self.spatial)
        self.classes_, self.bands_, self._seeds = training.classes, training.bands, training.seeds
        self.n_features_in_ = scene.shape[2]
        return self

    def fit_predict(self, image: ArrayLike | Image, labels: ArrayLike) -> np.ndarray:
        """Fit, and return the class map, in which labels also pull on the pixels near them."""
        return self.fit(image, labels)._map(image, self._seeds)

    def predict(self, image: ArrayLike | Image) -> np.ndarray:
        """Return the class map of any image with the same bands. No label's position is used."""
        return self._map(image, None)

    def predict_proba(self, image: ArrayLike | Image) -> np.ndarray:
        """Return the posteriors (rows, columns, classes) behind `predict`."""
        scene = self._checked(image)
        return posterior_image(self.model_, scene)

    def _map(self, image: ArrayLike | Image, seeds: Seeds | None) -> np.ndarray:
        scene = self._checked(image)
        return class_numbers(self.model_, scene, seeds, self.classes_)

    def _checked(self, image: ArrayLike | Image) -> Image:
        check_is_fitted(self)
        scene = _as_image(image)
        if scene.shape[2] != self.n_features_in_:
            raise InputError(f"The image has {scene.shape[2]} bands, not {self.n_features_in_}.")
        return scene


def _as_image(image: ArrayLike | Image) -> Image:
    if isinstance(image, np.ma.MaskedArray):
        image = np.where(np.ma.getmaskarray(image), np.float32(np.nan), image.data)
    return image if isinstance(image, Image) else ArrayImage(np.asarray(image))
