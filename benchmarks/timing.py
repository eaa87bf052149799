"""Time contenders in turn, so that a busy moment falls on all alike."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

from hyperpursuit.kernels.threads import thread_count

_ROUNDS, _ENOUGH_SECONDS, _LONG_SECONDS = 15, 1.0, 6.0


def best_times(*contenders: Callable[[], object], rounds: int = 3) -> list[float]:
    """Return each one's least seconds over `rounds`: more if they are quick, fewer if slow.

    On one thread these are the processor's seconds, which other programs disturb less.
    """
    # Windows counts those only in steps of 16 ms.
    clock = time.process_time if thread_count() == 1 and not psutil.WINDOWS else time.perf_counter
    best, started = [float("inf")] * len(contenders), clock()
    for done in range(_ROUNDS):
        if clock() - started > (_LONG_SECONDS if done < rounds else _ENOUGH_SECONDS):
            break
        for place, run in enumerate(contenders):
            start = clock()
            run()
            best[place] = min(best[place], clock() - start)
    return best


class Cost(NamedTuple):
    seconds: float
    mebibytes: float = float("nan")


def process(*arguments: object, threads: int = 2) -> Cost:
    """Run Python with these arguments; return the time, and the most memory seen in use."""
    names = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    environment, peak = os.environ | dict.fromkeys(names, str(threads)), 0
    with tempfile.TemporaryFile() as output:
        command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
        running = psutil.Popen(command, env=environment, stdout=output, stderr=output)
        while running.poll() is None:
            with suppress(psutil.NoSuchProcess):
                # On Windows, an environment's Python only launches the real one.
                family = [running, *(running.children() if psutil.WINDOWS else [])]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        if running.returncode:
            output.seek(0)
            raise subprocess.SubprocessError(output.read().decode(errors="replace"))
    return Cost(seconds, peak / 2**20)


def command(*arguments: object, runs: int = 1, threads: int = 2) -> Cost:
    """Return the cost of the quickest run of a `hyperpursuit` command."""
    return min(process("-m", "hyperpursuit", *arguments, threads=threads) for _ in range(runs))


def compared(work: str, cost: Cost, other: str, other_cost: Cost) -> dict[str, object]:
    """Return a row that sets one cost beside another."""
    return {
        "Work": work,
        "Seconds": cost.seconds,
        "Peak MiB": cost.mebibytes,
        "Compared with": other,
        "Its seconds": other_cost.seconds,
        "Its peak MiB": other_cost.mebibytes,
        "Ratio of times": cost.seconds / other_cost.seconds,
    }
