"""Long scikit-learn experiments: on all cores, with progress, and each model fitted only once.

    with experiment("Grid search"):
        search = GridSearchCV(model, grid, cv=folds).fit(X, y)

Only fits are kept; scores are always computed afresh. A fit that draws unseeded random numbers is
not kept. An estimator that holds code from outside the libraries, such as a student's own class, is
fitted in the ordinary way every time: nothing could vouch that its code has not changed.
"""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from sklearn.base import clone

from nncourse.experiments.fitting import Fit
from nncourse.experiments.hooks import fit_each, routing_fits_to
from nncourse.experiments.progress import Progress, showing
from nncourse.experiments.runner import Runner

__all__ = ["experiment", "experiments_off", "fit_all"]

_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)
_off: ContextVar[bool] = ContextVar("off", default=False)


@contextmanager
def experiment(label: str) -> Iterator[None]:
    """Share out and remember the fits of the cross-validations and searches in this block."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde" or _runner.get() or _off.get():
        yield
        return
    runner = Runner(Progress(label))
    token = _runner.set(runner)
    try:
        with showing(runner.progress), _firm_interrupts(), routing_fits_to(runner):
            yield
    finally:
        _runner.reset(token)


def fit_all(label: str, estimators: Iterable[Any], X: Any, y: Any = None) -> list[Any]:
    """A fitted copy of each estimator, in order, as one experiment."""
    copies = [clone(estimator) for estimator in estimators]
    with experiment(label):
        if (runner := _runner.get()) and not _off.get():
            return fit_each(runner, [Fit(copy, X, y) for copy in copies])
        return [copy.fit(X, y) for copy in copies]


@contextmanager
def experiments_off() -> Iterator[None]:
    """Make `experiment` and `fit_all` fit in the ordinary way, where a check can watch them."""
    token = _off.set(True)
    try:
        yield
    finally:
        _off.reset(token)


class _Interrupt(BaseException):
    """`MLPClassifier.fit` swallows a KeyboardInterrupt, and would be scored half trained."""


@contextmanager
def _firm_interrupts() -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _Interrupt

    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except _Interrupt:
        raise KeyboardInterrupt from None
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
