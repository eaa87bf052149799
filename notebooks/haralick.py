# %% [markdown]
# # Haralick (1977): how well can ellipsoidal classes be told apart?
#
# The normal distribution is one of many whose contours are ellipsoids. Any function $f$ of the
# distance $u$, where $u^2=(x-\mu)^{T}A(x-\mu)$, gives one. Haralick asks how accurate the linear
# classifier is for all of them at once.
#
# Run `snakemake` first: the last sections read its results. Jupyter opens this file as a notebook
# (right-click, Open With, Notebook).

# %%
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import Image

from hyperpursuit.elliptical import Custom, Gamma, Normal, PearsonII, PearsonVII

RESULTS = next(p / "results" for p in [Path.cwd(), *Path.cwd().parents] if (p / "results").is_dir())
plt.rcParams.update({"figure.dpi": 160, "font.size": 9, "figure.constrained_layout.use": True})
pd.set_option("display.max_colwidth", 90, "display.width", 130)

# %% [markdown]
# ## One covariance, four shapes
#
# The covariance is $s\,A^{-1}$, where the scale $s$ depends on $f$. Dividing by $s^{1/2}$ gives
# four clouds with the same covariance. They differ only in how far their points stray.

# %%
forms = [PearsonII(0), Normal(), Gamma(1), PearsonVII(3)]
_, axes = plt.subplots(1, 4, figsize=(8, 2.3), sharex=True, sharey=True)
for ax, form in zip(axes, forms, strict=True):
    points = form.sample(2, 2000, random_state=0) / np.sqrt(form.covariance_scale(2))
    ax.plot(*points.T, ".", markersize=1)
    ax.set(title=str(form), xlim=(-6, 6), ylim=(-6, 6), aspect=1)

# %% [markdown]
# ## The bound
#
# Put two such classes $r_0$ apart, and give each point to the nearer mean. A point is certainly
# right if it lies on the far side of its own mean, which half of them do. It is also right if it
# lies within $r_0/2$ of that mean. Counting only those points gives
#
# $$\text{accuracy}\ge\frac{1}{2}+\frac{1}{2}\Pr(u\le r_0/2).$$
#
# The orange points below are right too, but the bound misses them.

# %%
r0 = 3
points = Normal().sample(2, 4000, random_state=1)
counted = (points[:, 0] < 0) | (np.linalg.norm(points, axis=1) < r0 / 2)
right = points[:, 0] < r0 / 2
_, ax = plt.subplots(figsize=(5.5, 3.6))
groups = {"counted": counted, "right, not counted": right & ~counted, "wrong": ~right}
for (name, chosen), colour in zip(groups.items(), ["#0072B2", "#E69F00", "black"], strict=True):
    ax.plot(*points[chosen].T, ".", markersize=2, color=colour, label=name)
ax.set(aspect=1, xlabel="Towards the other mean")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=4)
print(f"bound {Normal().accuracy_bound(2, r0):.3f}, simulated {counted.mean():.3f}")
print(f"exact {Normal().accuracy(2, r0):.3f}, simulated {right.mean():.3f}")

# %% [markdown]
# ## It fades as the dimension grows
#
# In $N$ dimensions a normal point lies about $N^{1/2}$ from its mean, so the ball of radius
# $r_0/2$ empties. The exact accuracy stays the same. The other paper is about this emptiness.

# %%
pd.DataFrame(
    {"N": n, "bound": Normal().accuracy_bound(n, 4), "exact": Normal().accuracy(n, 4)}
    for n in (1, 2, 5, 10, 50, 200)
)

# %% [markdown]
# ## Tails decide the error
#
# At equal Mahalanobis distance, heavy tails cost little when classes are close, and a great deal
# when they are far apart. `Custom` takes any $f$ that you write.

# %%
distances = np.linspace(0, 16, 33)
contenders = {
    "normal": Normal(),
    "gamma": Gamma(1),
    "Pearson VII": PearsonVII(4),
    "f(u) = exp(−√u)": Custom(log_f=lambda u: -np.sqrt(u)),
}
_, ax = plt.subplots(figsize=(5.5, 3.2))
for (name, form), line in zip(contenders.items(), ["-", "--", "-.", ":"], strict=True):
    error = np.exp(form.log_error(2, distances * np.sqrt(form.covariance_scale(2))))
    ax.semilogy(distances, error, line, label=name)
ax.set(xlabel="Mahalanobis distance", ylabel="Error", ylim=(1e-8, 1))
_ = ax.legend()

# %% [markdown]
# ## What the replication found
#
# Not every printed formula survives. Here is Table 2, against direct integration.

# %%
pd.read_csv(RESULTS / "haralick/table2.csv")[
    ["form", "printed", "corrected", "quadrature", "exact"]
]

# %%
claims = pd.read_csv(RESULTS / "claims.csv")
for row in claims[claims["paper"].str.startswith("Haralick")].itertuples():
    print(f"{row.verdict:<19}{row.claim}")

# %% [markdown]
# Compare the figure below with the table of dimensions above: which forms lose real accuracy as
# $N$ grows, and which lose only the bound?

# %%
Image(RESULTS / "haralick/bound_by_dimension.png", width=800)

# %% [markdown]
# ## Try it
#
# 1. Show that the bound is exact at $N=1$, first by argument and then with the library.
# 2. Plot two one-dimensional `Gamma(5)` densities with $r_0=2$. Why is the nearer mean a poor rule?
# 3. Find the least $r_0$ at which the normal bound passes 0.9 for $N=22$. What is the exact
#    accuracy there?
