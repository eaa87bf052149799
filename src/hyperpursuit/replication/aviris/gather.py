"""Join the tables of jobs that ran apart."""

from collections.abc import Sequence
from typing import Any

import pandas as pd


def gather(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the parts, one below the other."""
    return pd.concat(parts)


def join_batches(parts: Sequence[Any]) -> Any:
    """Join the fits, or the scores, of batches of seeds, in the order that one job gives."""
    if isinstance(parts[0], dict):
        return dict(sorted(item for part in parts for item in part.items()))
    return pd.concat(parts).sort_values(["split", "seed"], kind="stable", ignore_index=True)
