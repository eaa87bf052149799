"""`replicate`: run the workflow that comes with the package."""

import subprocess
import sys
from collections.abc import Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path


def replicate(folder: str | PathLike[str], arguments: Sequence[str] = ()) -> int:
    """Rebuild the two papers' figures and tables in a folder.

    Parameters
    ----------
    folder : path
        Made if need be. The report is `results/report.html` in it.
    arguments : sequence of str
        For Snakemake, such as the target "check". `--profile slurm` names the packaged profile,
        unless that is a path.

    Returns
    -------
    int
        Snakemake's exit status, which is 0 on success.

    Examples
    --------
    >>> hp.replicate("papers", ["results/jimenez/fig01.csv", "--quiet", "all"])
    0
    """
    root, arguments = project_root(), [arguments] if isinstance(arguments, str) else [*arguments]
    for place, (option, value) in enumerate(pairwise(arguments), start=1):
        packaged = root / "profiles" / value
        if option == "--profile" and not Path(value).exists() and packaged.is_dir():
            arguments[place] = str(packaged)
    Path(folder).mkdir(parents=True, exist_ok=True)
    places = [f"--snakefile={root / 'Snakefile'}", f"--directory={Path(folder).absolute()}"]
    with subprocess.Popen([sys.executable, "-m", "snakemake", *places, *arguments]) as snakemake:
        try:
            return snakemake.wait()
        except (KeyboardInterrupt, SystemExit):
            # Unlike a kill, this lets it tidy up. On Windows it is a kill, and Ctrl-C has arrived.
            if sys.platform != "win32":
                snakemake.terminate()
            snakemake.wait()
            raise


def project_root() -> Path:
    """Return the folder of the Snakefile: inside an installed package, or else the checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "project"
    return packaged if (packaged / "Snakefile").exists() else package.parents[1]
