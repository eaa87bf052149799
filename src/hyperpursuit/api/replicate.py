"""`replicate`: run the workflow that comes with the package."""

import os
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

import hyperpursuit


def project_root() -> Path:
    """Return the folder of the Snakefile: inside an installed package, or else the checkout."""
    package = Path(hyperpursuit.__file__).parent
    return (
        package / "project" if (package / "project" / "Snakefile").exists() else package.parents[1]
    )


def replicate(folder: Path, arguments: Sequence[str]) -> NoReturn:
    """Become Snakemake. `--profile slurm` names the packaged profile, unless it is a path."""
    root, arguments = project_root(), list(arguments)
    for place, (option, value) in enumerate(pairwise(arguments), start=1):
        if (
            option == "--profile"
            and not Path(value).exists()
            and (root / "profiles" / value).is_dir()
        ):
            arguments[place] = str(root / "profiles" / value)
    folder.mkdir(parents=True, exist_ok=True)
    places = [f"--snakefile={root / 'Snakefile'}", f"--directory={folder.absolute()}"]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *places, *arguments])
