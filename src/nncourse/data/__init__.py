"""Data that ships with the course, so that no lesson downloads anything."""

from importlib.resources import files

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def load_spambase() -> tuple[pd.DataFrame, NDArray[np.int64]]:
    """4,601 e-mails as (X, y): 57 features each, and 1 for spam. The spam comes first.

    `word_*` and `char_*` are percentages of an e-mail's words and characters, and `capital_run_*`
    describe its runs of capital letters. From Hopkins, Reeber, Forman and Suermondt (1999), UCI
    Machine Learning Repository, doi:10.24432/C53G6X, CC BY 4.0.
    """
    with (files(__name__) / "spambase.csv.gz").open("rb") as file:
        emails = pd.read_csv(file, compression="gzip", dtype=float)
    return emails.drop(columns="spam"), emails["spam"].to_numpy(dtype=np.int64)
