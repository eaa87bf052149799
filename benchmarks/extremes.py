"""Very wide scenes, very many bands and very many classes, each beside an ordinary case."""

from functools import partial

import numpy as np
from inputs import PINES
from scene_files import DEFLATE, scratch, write_labels, write_scene
from threadpoolctl import threadpool_limits
from timing import Cost, best_times, command, compared

from hyperpursuit.core.chain import fit_chain
from hyperpursuit.core.presets import METHODS

_PATCH, _SAMPLES = 12, 60


def rows():
    with scratch():
        wide, tall = (
            _classify((200, 100_000, 4), **DEFLATE),
            _classify((100_000, 200, 4), **DEFLATE),
        )
        yield compared("classify, 200 × 100,000 × 4, deflated strips", wide, "Its transpose", tall)
        deep, usual = _classify((435, 435, 2000)), _classify((435, 435, 200))
        yield compared("classify, 435 × 435 × 2,000", deep, "200 bands", usual)
    for method in ("pp", "ppda", "ppdb"):
        fits = [partial(fit_chain, METHODS[method].chain, *_patches(n)) for n in (64, 16, 3)]
        with threadpool_limits(1):
            fits.pop()()  # Loads or compiles the kernels.
            many, few = map(Cost, best_times(*fits, rounds=1))
        yield compared(f"{method} fit, 64 classes, 200 bands", many, "16 classes", few)


def _classify(shape, **layout):
    write_scene("scene.tif", shape, **layout)
    write_labels("train.tif", shape)
    return command("classify", "scene.tif", "--train", "train.tif", "--out", "map.tif")


def _patches(count):
    """Return samples of `count` classes, each of which is a square patch of Indian Pines."""
    rng, across = np.random.default_rng(0), len(PINES.cube) // _PATCH
    corners = _PATCH * np.array(np.divmod(rng.permutation(across**2)[:count], across)).T
    patches = [
        PINES.cube[r : r + _PATCH, c : c + _PATCH].reshape(_PATCH**2, -1) for r, c in corners
    ]
    X = np.vstack([rng.permutation(patch)[:_SAMPLES] for patch in patches])
    return X.astype(float), np.repeat(np.arange(count), _SAMPLES)
