"""Work through a large array in blocks that stay in cache, on as many threads as BLAS may use."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

_BLOCK_VALUES = 2**18


def map_row_blocks(work: Callable[[np.ndarray], np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Return `work(rows)`, for a function that treats each row alone."""
    if rows.size <= _BLOCK_VALUES:
        return work(rows)
    blocks = np.array_split(rows, min(len(rows), -(-rows.size // _BLOCK_VALUES)))
    # Following BLAS honours the limits that joblib, Snakemake and threadpoolctl set.
    threads = min((library["num_threads"] for library in _blas().info()), default=1)
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        results = pool.map(work, blocks) if threads > 1 else map(work, blocks)
        return np.concatenate(list(results))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread: on small matrices, NumPy's and SciPy's pools slow each other."""
    with _blas().limit(limits=1):
        yield


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
