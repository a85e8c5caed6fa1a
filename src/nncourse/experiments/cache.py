"""Records of fits on disk. Whatever goes wrong here costs a new fit, and nothing more."""

import os
import pickle
import sys
import warnings
import zlib
from collections.abc import Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd
import scipy
import sklearn
from joblib import Memory
from joblib.hashing import NumpyHasher
from joblib.memory import CacheWarning
from platformdirs import user_cache_dir

from nncourse.experiments.fitting import Fit, Record

SHELF = "fits-1"  # renumber it when `Record` changes
SIZE_LIMIT = "1G"
LIBRARIES = {"joblib", "numpy", "pandas", "pyarrow", "scipy", "sklearn", *sys.stdlib_module_names}


class _LibraryHasher(NumpyHasher):
    """joblib's hash knows code by its name alone, which is enough only where a version pins it."""

    def save(self, obj: Any) -> None:
        if isinstance(obj, type | FunctionType) and obj.__module__.split(".")[0] not in LIBRARIES:
            raise pickle.PicklingError(f"{obj} is not part of a library")
        # A grid from np.logspace names the same models as one that was typed in.
        super().save(obj.item() if isinstance(obj, np.float64 | np.int64) else obj)


def keys_of(fits: Sequence[Fit]) -> list[str | None]:
    """A key for each fit; None if it involves code that could change without changing the key."""
    versions = [sys.version, *(library.__version__ for library in (np, pd, scipy, sklearn))]
    shared = {id(part): part for fit in fits for part in (fit.X, fit.y, fit.rows)}
    digests = {identity: _digest(part) for identity, part in shared.items()}

    def key(fit: Fit) -> str | None:
        data = [digests[id(part)] for part in (fit.X, fit.y, fit.rows)]
        return _digest([versions, fit.config, fit.estimator, data]) if all(data) else None

    return [key(fit) for fit in fits]


def _digest(value: object) -> str | None:
    try:
        return _LibraryHasher().hash(value)
    except Exception:
        return None


class Cache:
    def __init__(self) -> None:
        location = os.environ.get("NNCOURSE_CACHE") or user_cache_dir("nncourse", appauthor=False)
        try:
            self._memory = Memory(location, verbose=0)
        except OSError:
            self._memory = Memory(None)

    def load(self, key: str) -> Record | None:
        with suppress(Exception):
            checksum, pickled = self._memory.store_backend.load_item([SHELF, key], verbose=0)
            if zlib.crc32(pickled) == checksum:
                return pickle.loads(pickled)
        return None

    def save(self, key: str, record: Record) -> bool:
        """Whether it could be written."""
        # As bytes, because joblib's own unpickler takes ten times as long over a forest.
        pickled = pickle.dumps(record)
        # joblib reports a failed write as a warning. The filter applies to other threads too.
        with suppress(Exception), warnings.catch_warnings(action="error", category=CacheWarning):
            item = zlib.crc32(pickled), pickled
            self._memory.store_backend.dump_item([SHELF, key], item, verbose=0)
            return True
        return False

    def trim(self) -> None:
        """Drop the records that have gone unused for longest, down to the size limit."""
        with suppress(OSError):
            self._memory.reduce_size(bytes_limit=SIZE_LIMIT)
