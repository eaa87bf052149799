# %% [markdown]
# # From a scene to a map
#
# This notebook maps a farm scene from a few labelled patches, checks the map, and keeps the model
# for another date. It uses the files that `snakemake example` exports: Indian Pines, and one split
# of its labels. Put your own scene and labels in their place.
#
# Jupyter opens this file as a notebook (right-click, Open With, Notebook).

# %%
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import hyperpursuit as hp

example = Path("results/example")
scene = hp.open_scene(example / "scene.tif")
print(hp.info(scene))

# %% [markdown]
# ## Look at the scene and the labels
#
# Opening a scene reads no pixels. Labels can be a raster, polygons or GPS points. These are 30
# pixels for each of eight classes, in four small patches each.

# %%
labels = hp.read_labels(example / "train.tif", scene)
bands = scene.read()[..., [50, 27, 17]]  # Near infrared, red and green.
low, high = np.percentile(bands, [2, 98], axis=(0, 1))
plt.imshow(((bands - low) / (high - low)).clip(0, 1))
plt.plot(labels.columns, labels.rows, "s", color="yellow", markersize=1.5)
plt.title("False colour, with the training pixels in yellow")
plt.axis("off")
plt.show()

# %% [markdown]
# ## Map it
#
# The default method, `auto`, has nothing to tune. The test labels here are all the other labelled
# pixels that lie more than 2 rows or columns from a training patch. Some share a field with a
# patch, as they do whenever you map the scene that you labelled.

# %%
result = hp.classify(scene, labels, test=example / "test.tif")
print(result)

# %%
result.plot()

# %% [markdown]
# The scene also holds covers that have no label here, such as wheat and buildings. Most of them
# get the class that they resemble most, and no test pixel reveals it. Label every cover that you
# can see.
#
# ## See where to doubt it
#
# `result.confidence` is an array like `result.map`. Errors gather where it is low.

# %%
plt.imshow(result.confidence, vmin=0, vmax=1, cmap="magma")
plt.colorbar(label="Confidence")
plt.axis("off")

truth = np.asarray(hp.read_labels(example / "test.tif", scene))
right, confidence = (result.map == truth)[truth > 0], result.confidence[truth > 0]
surer = confidence > np.median(confidence)
print(
    f"Right in the surer half: {right[surer].mean():.0%}; in the rest: {right[~surer].mean():.0%}"
)

# %% [markdown]
# ## Keep the map and the model
#
# A model holds no pixel's position, so it can map another scene of the same sensor. Here that
# scene is our own, made 15% darker. `apply` finds the change without labels, and undoes it.

# %%
with tempfile.TemporaryDirectory() as folder:
    result.save(Path(folder, "map.tif"), save_model=Path(folder, "model.npz"))
    darker = hp.apply(Path(folder, "model.npz"), 0.85 * scene.read(), test=example / "test.tif")

print("Gain found:", np.round(darker.summary["corrected"]["gain"], 2))
print(f"Accuracy on the same test pixels: {darker.accuracy.overall:.1%}")

# %% [markdown]
# That is lower than above because `classify` also spreads each label through its own field, which
# a saved model cannot do.
