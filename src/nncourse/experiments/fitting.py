"""One fit as data: what to fit, and a record of all that fitting it did."""

import io
import pickle
import sys
import time
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from joblib import parallel_config
from sklearn import config_context, get_config
from sklearn.utils import _safe_indexing  # public, despite its name


@dataclass(frozen=True)
class Fit:
    estimator: Any
    X: Any
    y: Any
    rows: Any = None  # all of them
    config: dict[str, Any] = field(default_factory=get_config)


@dataclass(frozen=True)
class Record:
    pickled_estimator: bytes
    seconds: float
    printed: str
    warned: list[tuple[str, type[Warning], str, int, str]]
    repeatable: bool

    def replay(self, estimator: Any) -> None:
        """Leave `estimator` fitted, with the output and the warnings that fitting it gives."""
        if self.printed:
            print(self.printed, end="")
        already_shown: dict[Any, Any] = {}
        for warning in self.warned:
            warnings.warn_explicit(*warning, registry=already_shown)
        vars(estimator).update(vars(pickle.loads(self.pickled_estimator)))


def record_fit(fit: Fit) -> Record:
    """Runs in a worker."""
    X, y = (
        data if data is None or fit.rows is None else _safe_indexing(data, fit.rows)
        for data in (fit.X, fit.y)
    )
    random_state = _global_random_state()
    with (
        config_context(**fit.config),
        parallel_config("sequential"),  # the other cores have fits of their own
        redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        start = time.perf_counter()
        fit.estimator.fit(X, y)
        seconds = time.perf_counter() - start
    return Record(
        pickle.dumps(fit.estimator),
        seconds,
        printed.getvalue(),
        [(str(w.message), w.category, w.filename, w.lineno, _module(w.filename)) for w in caught],
        # `random_state=None` alone says nothing: logistic regression has it, and draws nothing.
        repeatable=_global_random_state() == random_state,
    )


def _global_random_state() -> bytes:
    """The state of the generator that scikit-learn draws from when it is given no seed."""
    return pickle.dumps(np.random.get_state())  # noqa: NPY002


def _module(filename: str) -> str:
    """Warning filters match a module's name, which a caught warning does not keep."""
    modules = list(sys.modules.items())
    return next((name for name, m in modules if getattr(m, "__file__", "") == filename), filename)
