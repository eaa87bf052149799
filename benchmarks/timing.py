"""Time contenders in turn, so that a busy moment falls on all alike."""

import time
from collections.abc import Callable

_ROUNDS, _ENOUGH_SECONDS = 15, 2.0


def best_times(*contenders: Callable[[], object], rounds: int = 3) -> list[float]:
    """Return each one's least seconds, over at least `rounds`, and more if they are quick."""
    best, started = [float("inf")] * len(contenders), time.perf_counter()
    for done in range(_ROUNDS):
        if done >= rounds and time.perf_counter() - started > _ENOUGH_SECONDS:
            break
        for place, run in enumerate(contenders):
            start = time.perf_counter()
            run()
            best[place] = min(best[place], time.perf_counter() - start)
    return best
