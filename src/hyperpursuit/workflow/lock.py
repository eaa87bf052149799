"""Keep two runs out of one folder, with a lock that dies with its process."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout


def lock_folder(folder: Path) -> BaseFileLock:
    """Take the lock, which holds while the returned object lives.

    Snakemake's own lock is a plain file, which a killed run leaves behind to block the next.
    """
    lock = FileLock(folder / "run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(
            "Another run is at work in this folder. Wait for it, or stop it."
        ) from None
    return lock
