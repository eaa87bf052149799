"""What a report was built from."""

import platform
import subprocess
from importlib.metadata import version
from pathlib import Path
from shutil import which

from hyperpursuit.workflow.dependencies import DISTRIBUTIONS


def provenance(root: Path) -> dict[str, str]:
    """Return the commit of the project at `root`, and the versions of Python and the packages."""
    commit = ""
    if (root / ".git").exists() and which("git"):
        command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--abbrev=12"]
        commit = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    packages = ["hyperpursuit", *DISTRIBUTIONS.values(), "snakemake", "tensorly"]
    found = {"commit": commit or "unknown", "Python": platform.python_version()}
    return found | {name: version(name) for name in packages}
