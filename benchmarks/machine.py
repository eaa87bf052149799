"""What the measurements were taken with."""

import os
import platform
from importlib.metadata import version

from llvmlite import binding

_PACKAGES = ("numpy", "numba", "rasterio", "scikit-learn", "spectral", "lightgbm")


def rows():
    wide = binding.get_host_cpu_features().get("avx512f", False)
    yield {
        "Processor": f"{binding.get_host_cpu_name()}, {'with' if wide else 'no'} AVX-512",
        "Cores": os.cpu_count(),
        "System": platform.system(),
        "Software": ", ".join(
            [f"Python {platform.python_version()}", *(f"{n} {version(n)}" for n in _PACKAGES)]
        ),
    }
