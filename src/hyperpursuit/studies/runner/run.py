"""A run as a whole: its Python, the lock on its folder, and what it was built from."""

import os
import platform
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from shutil import which

from filelock import BaseFileLock, FileLock, Timeout

from hyperpursuit.errors import InputError
from hyperpursuit.studies.runner.calls import DISTRIBUTIONS


def prepare_jobs(root: Path) -> None:
    """Let jobs find their Python, and let workflow/envs/jobs.yaml find the project at `root`."""
    os.environ["HYPERPURSUIT_CLONE"] = root.as_uri()
    # Snakemake puts this path into its shell commands as it is, which fails if it has a space.
    on_windows = os.name == "nt"
    sys.executable = (
        subprocess.list2cmdline([sys.executable]) if on_windows else shlex.quote(sys.executable)
    )


def lock_folder(folder: Path) -> BaseFileLock:
    """Take the lock, which holds while the returned object lives.

    Snakemake's own lock is a plain file, which a killed run leaves behind to block the next.
    """
    lock = FileLock(folder / "run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(
            "Another run is at work in this folder. Wait for it, or stop it."
        ) from None
    return lock


def provenance(root: Path) -> dict[str, str]:
    """Return the commit of the project at `root`, and the versions of Python and the packages."""
    commit = ""
    if (root / ".git").exists() and which("git"):
        command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=12"]
        commit = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    packages = ["hyperpursuit", *DISTRIBUTIONS.values(), "snakemake", "tensorly"]
    found = {"commit": commit or "unknown", "Python": platform.python_version()}
    return found | {name: version(name) for name in packages}
