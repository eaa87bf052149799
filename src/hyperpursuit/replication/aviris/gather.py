"""Join the tables of jobs that ran apart."""

from collections.abc import Sequence

import pandas as pd


def gather(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Return the parts, one below the other."""
    return pd.concat(parts)
