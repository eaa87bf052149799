"""Work through a large array in blocks that stay in cache, on as many threads as BLAS may use."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

_BLOCK_ROWS = 8192


def map_row_blocks(work: Callable[[np.ndarray], np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Return `work(rows)`, for a function that treats each row alone."""
    if len(rows) <= _BLOCK_ROWS:
        return work(rows)
    blocks = np.array_split(rows, -(-len(rows) // _BLOCK_ROWS))
    # Following BLAS honours the limits that joblib, Snakemake and threadpoolctl set.
    threads = min((library["num_threads"] for library in _blas().info()), default=1)
    with ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(work, blocks)))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
