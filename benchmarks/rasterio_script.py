"""An analyst's usual script: gather the labelled pixels, fit, and map block by block."""

import sys

import numpy as np
import rasterio

kind, scene, train, out = sys.argv[1:]
if kind == "forest":
    from sklearn.ensemble import RandomForestClassifier

    model = RandomForestClassifier(n_jobs=2, random_state=0)
else:
    from lightgbm import LGBMClassifier

    model = LGBMClassifier(n_jobs=2, random_state=0, verbose=-1)

with rasterio.open(scene, num_threads=2) as source, rasterio.open(train) as labels:
    windows, X, y = [window for _, window in source.block_windows(1)], [], []
    for window in windows:
        classes = labels.read(1, window=window)
        if classes.any():
            X.append(source.read(window=window)[:, classes > 0].T)
            y.append(classes[classes > 0])
    model.fit(np.concatenate(X), np.concatenate(y))
    with rasterio.open(out, "w", **source.profile | {"count": 1, "dtype": "uint8"}) as target:
        for window in windows:
            block = source.read(window=window)
            classes = model.predict(block.reshape(len(block), -1).T)
            target.write(classes.reshape(block.shape[1:]), 1, window=window)
