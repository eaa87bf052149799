"""The method with no settings, on an image in memory or in a file."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from hyperpursuit.core.admission import admit
from hyperpursuit.core.labels import gather_training
from hyperpursuit.core.mapping import class_numbers, posterior_image
from hyperpursuit.core.scene import Scene
from hyperpursuit.io.axes import Clues
from hyperpursuit.io.formats import open_scene, scene_of
from hyperpursuit.io.labels import grid_of, read_labels
from hyperpursuit.methods import Fitter


class AutoClassifier(BaseEstimator):
    """Map an image from a few labelled pixels, with nothing to tune.

    Images are whatever `open_scene` takes, and labels whatever `read_labels` does. A pixel with
    no data gets the class 0, and so does one that is grossly unlike every class.

    Parameters
    ----------
    spatial : bool, default=True
        False classifies each pixel by its own spectrum. Fitting may still use neighbours.
    assign_all : bool, default=False
        True gives a class even to pixels that are unlike every class.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    bands_ : ndarray
        The bands in use, counted from 0.
    picked_ : dict
        The hyperparameters that validation chose.
    model_ : Model
        For `save_model` and `apply`.

    Examples
    --------
    >>> AutoClassifier().fit_predict("scene.tif", "train.tif")[0, [0, -1]].tolist()
    [1, 2]
    """

    def __init__(self, spatial: bool = True, assign_all: bool = False) -> None:
        self.spatial, self.assign_all = spatial, assign_all

    def fit(self, image: Any, labels: Any, class_field: str | None = None) -> Self:
        """Learn from a scene and its labels."""
        fit, scene = Fitter(spatial=self.spatial), _opened(image, labels)
        training = gather_training(scene, read_labels(labels, scene, class_field))[0]
        model = fit(scene, training).fitted_to(scene, training)
        self.model_ = replace(model, assign_all=self.assign_all)
        self.picked_ = {key: value for key, value in model.method.items() if key != "name"}
        self.classes_, self.bands_ = np.array(model.legend.numbers), model.bands
        self.n_features_in_, self._training = scene.shape[2], training.within(scene.whole)
        return self

    def fit_predict(self, image: Any, labels: Any, class_field: str | None = None) -> np.ndarray:
        """Fit, and return the map of `classify`, in which labels propagate to their neighbours."""
        scene = _opened(image, labels)
        return class_numbers(self.fit(scene, labels, class_field).model_, scene, self._training)

    def predict(self, image: Any) -> np.ndarray:
        """Return the map of `apply`: of any scene of the same kind, without labels' positions."""
        scene = self._admitted(image)
        return class_numbers(self.model_, scene)

    def predict_proba(self, image: Any) -> np.ndarray:
        """Return the posteriors (rows, columns, classes) behind `predict`; NaN for no data."""
        scene = self._admitted(image)
        return posterior_image(self.model_, scene)

    def decision_function(self, image: Any) -> np.ndarray:
        """Return the log posteriors; of two classes, the log odds of the second."""
        logs = np.log(self.predict_proba(image))
        return logs[..., 1] - logs[..., 0] if len(self.classes_) == 2 else logs

    def _admitted(self, image: Any) -> Scene:
        check_is_fitted(self)
        return admit(self.model_, open_scene(image))[0]


def _opened(image: Any, labels: Any) -> Scene:
    return scene_of(image, None, None, None, Clues(grid=grid_of(labels, None)))
