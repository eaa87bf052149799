"""Write the tables of speed, of growth and of the machine's limits, to the three files named."""

import sys

import growth
import limits
import pandas as pd
import speed

from hyperpursuit.studies.runner.jobs import write

for path, rows in zip(sys.argv[1:], (speed.rows(), growth.rows(), limits.rows()), strict=True):
    write(path, pd.DataFrame([print(row, flush=True) or row for row in rows]))
