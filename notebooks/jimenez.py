# %% [markdown]
# # Jimenez & Landgrebe (1998): many bands, few labels
#
# A hyperspectral pixel is a point in 200 dimensions. The paper argues that such a space is too
# empty to estimate a class in, and that one should first project to a smaller one.
#
# Run `snakemake` first: the last section reads its results. Jupyter opens this file as a notebook
# (right-click, Open With, Notebook).

# %%
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import Image
from sklearn.pipeline import make_pipeline

from hyperpursuit import (
    DiscriminantFeatures,
    Echo,
    GaussianClassifier,
    ProjectionPursuit,
    SingularCovarianceError,
    geometry,
    load_indian_pines,
)
from hyperpursuit.splits import ClassPlan, field_split, random_split

RESULTS = next(p / "results" for p in [Path.cwd(), *Path.cwd().parents] if (p / "results").is_dir())
plt.rcParams.update({"figure.dpi": 160, "font.size": 9, "figure.constrained_layout.use": True})
pd.set_option("display.max_colwidth", 90, "display.width", 130)

# %% [markdown]
# ## The space is empty in the middle
#
# As the dimension $d$ grows, a ball fills ever less of its cube, and nearly all of the ball lies
# in its outer fifth. A normal point lies far from its own mean, at an almost fixed distance.

# %%
pd.DataFrame(
    {
        "d": d,
        "ball in cube": geometry.ball_in_cube_fraction(d),
        "outer fifth": geometry.shell_fraction(d, 0.2),
        "mean distance": geometry.radius_moments(d, "normal").mean_r,
        "its spread": geometry.radius_moments(d, "normal").variance_r ** 0.5,
    }
    for d in (2, 3, 10, 50, 200)
)

# %% [markdown]
# ## Too few samples for a covariance
#
# Take four crops of the Indian Pines scene, with 50 labelled pixels each. A covariance in $d$
# bands needs more than $d$ samples, so the Gaussian classifier cannot even start.

# %%
scene = load_indian_pines()
crops = {2: "Corn-notill", 3: "Corn-min", 10: "Soybean-notill", 11: "Soybean-min"}
plans = [ClassPlan(label, train=50, test=500) for label in crops]
split = random_split(scene.labels, plans, np.random.default_rng(0))
X, y = scene.samples(split.train)
try:
    GaussianClassifier().fit(X, y)
except SingularCovarianceError as error:
    print(textwrap.fill(str(error), 90))

# %% [markdown]
# ## Projection pursuit
#
# Projection pursuit cuts the spectrum into groups of adjacent bands, and makes one feature from
# each. It chooses the cuts that keep the closest two classes farthest apart, by the Bhattacharyya
# distance. Only small covariances are ever inverted.

# %%
pursuit = ProjectionPursuit(15, candidates="average").fit(X, y)
_, ax = plt.subplots(figsize=(7.5, 3))
for (label, name), line in zip(crops.items(), ["-", "--", "-.", ":"], strict=True):
    ax.plot(X[y == label].mean(axis=0), line, linewidth=1, label=name)
for start, stop in pursuit.groups_[::2]:
    ax.axvspan(start - 0.5, stop - 0.5, color="0.9", zorder=0)
ax.set(xlabel="Band", ylabel="Mean pixel value")
_ = ax.legend()

# %% [markdown]
# ## Does it help?
#
# Discriminant analysis (DA) inverts the pooled scatter of all the bands. With about as many
# samples as bands it separates the training pixels almost perfectly, and little else. Compare it
# with DA after projection pursuit, and with DA on a shrunk scatter, which the library uses by
# default when samples are few.
#
# The split matters as much as the method. A random split tests next to its training pixels; a
# field split trains on patches and tests away from them. This is one draw of each, so small
# differences mean nothing.

# %%
chains = {
    "DA": [DiscriminantFeatures(shrinkage=0)],
    "PP, then DA": [ProjectionPursuit(15, candidates="average"), DiscriminantFeatures()],
    "shrunk DA": [DiscriminantFeatures()],
}
splits = {"random": split, "fields": field_split(scene.labels, plans, np.random.default_rng(0))}
scores = {}
for split_name, (train, test) in splits.items():
    for name, steps in chains.items():
        model = make_pipeline(*steps, GaussianClassifier()).fit(*scene.samples(train))
        scores[split_name, name] = {
            "training": model.score(*scene.samples(train)),
            "test": model.score(*scene.samples(test)),
        }
pd.DataFrame(scores).T.round(3)

# %% [markdown]
# ## Using the neighbours
#
# Crops grow in fields. ECHO joins small cells that look alike, and classifies each field whole.

# %%
model = make_pipeline(*chains["PP, then DA"], GaussianClassifier()).fit(X, y)
maps = {
    "Labels": scene.labels,
    "ML": model.predict(scene.cube.reshape(-1, 200)).reshape(scene.labels.shape),
    "ECHO": Echo(model).predict(scene.cube),
}
_, axes = plt.subplots(1, 3, figsize=(7.5, 3))
for ax, (name, labels) in zip(axes, maps.items(), strict=True):
    places = np.searchsorted(list(crops), labels)
    ax.imshow(np.ma.masked_where(~np.isin(scene.labels, list(crops)), places), interpolation="none")
    accuracy = np.mean(labels.flat[split.test] == scene.labels.flat[split.test])
    ax.set(title=name if name == "Labels" else f"{name}: {accuracy:.0%}, random split")
    ax.set_axis_off()

# %% [markdown]
# ## What the replication found
#
# The workflow repeats such comparisons over many draws, with the paper's classes and counts.

# %%
claims = pd.read_csv(RESULTS / "claims.csv").set_index("id")
claims.filter(regex="^fig.*-ml-", axis=0)[["value", "low", "high", "verdict"]].round(3)

# %%
Image(RESULTS / "jimenez/training_size.png", width=800)

# %% [markdown]
# Always look at the data. The public copies of this cube were damaged in transfer, and
# `load_indian_pines()` repairs them. Here is the paper's Fig 18 with the repair, and without.

# %%
Image(RESULTS / "jimenez/fig18.png", width=800)

# %%
Image(RESULTS / "jimenez/fig18_damaged.png", width=800)

# %% [markdown]
# ## Try it
#
# 1. Train on 25 and then 100 pixels a class. Why is DA better at both than at 50?
# 2. Switch to `candidates="full"`, and print `projection_index_`. What happens to the index, and
#    what to the test accuracy?
# 3. Start from `load_indian_pines(repaired=False)`. Which chain loses most?
# 4. Use `GaussianClassifier(threshold=0.02)`. What share of the test pixels does each chain reject?
