"""Take the measurements of one table, which the name of the CSV file to write selects."""

import sys
from importlib import import_module
from pathlib import Path

import pandas as pd

from hyperpursuit.studies.runner.jobs import write

(path,) = sys.argv[1:]
rows = import_module(Path(path).stem).rows()
table = pd.DataFrame([print(row, flush=True) or row for row in rows])
write(path, table.map(lambda value: float(f"{value:.3g}") if isinstance(value, float) else value))
