"""Run the benchmarks in a process of their own."""

import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from snakemake.script import snakemake

# Two variables can hold the peers' BLAS below its best. The benchmarks choose their own threads.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.pop(name, None)
with Path(snakemake.log[0]).open("wb") as log:
    command = [sys.executable, snakemake.params.folder, *snakemake.output]
    subprocess.run(command, stdout=log, check=True)
