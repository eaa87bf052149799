"""Classify hyperspectral pixels from few labels, after Haralick and Jimenez & Landgrebe."""

import lazy_loader

__version__ = "0.3.0"

# The public names are in __init__.pyi. Each loads on first use, so that `--help` and a job that
# only plots pay for neither scikit-learn nor Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
