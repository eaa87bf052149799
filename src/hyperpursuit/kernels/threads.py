"""Spread work over as many threads as BLAS may use."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# Multiply-adds that take about as long as starting a thread.
_WORTH_A_THREAD = 10**7
_worker = threading.local()
# While we hold BLAS to one thread: its limits before that.
_limits_before: list[int] = []


def thread_count() -> int:
    """Follow the limits that Snakemake, joblib, threadpoolctl and the environment set."""
    if getattr(_worker, "busy", False):
        return 1
    limits = [*_limits_before] or _blas_limits()  # Our own hold is no reason to leave cores idle.
    names = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
    limits += [int(os.environ[name]) for name in names if os.environ.get(name, "").isdigit()]
    return max(1, min(limits or [os.cpu_count() or 1]))


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], most_threads: int = 64
) -> Iterator[Result]:
    """Yield `map(work, items)`, working ahead by only one item a thread, to bound the memory."""
    threads = min(thread_count(), most_threads) if most_threads > 1 else 1
    if threads == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "busy", True)) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def for_row_ranges(work: Callable[[int, int], object], n_rows: int, cost_per_row: int) -> None:
    """Call `work(start, stop)` on ranges that cover the rows, side by side if that pays."""
    worth = min(n_rows * cost_per_row // _WORTH_A_THREAD, n_rows // 64)
    parts = min(worth, thread_count()) if worth > 1 else 1
    edges = [n_rows * part // parts for part in range(parts + 1)]
    list(ordered_map(lambda part: work(edges[part], edges[part + 1]), range(parts), parts))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread: on small matrices, NumPy's and SciPy's pools slow each other."""
    # The limit is the whole process's, and threadpoolctl lets only the thread that set it lift it.
    # Fits in other threads can end in any order, so they leave it alone.
    if _limits_before or threading.current_thread() is not threading.main_thread():
        yield
        return
    _limits_before[:] = _blas_limits()
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _limits_before.clear()


def _blas_limits() -> list[int]:
    return [library.num_threads for library in _blas().lib_controllers]


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  # The controller sees only the libraries already loaded.

    return ThreadpoolController().select(user_api="blas")
