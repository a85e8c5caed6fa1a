"""Where an experiment meets scikit-learn, whose own code still splits, scores and reports.

A joblib backend sees all the folds of a cross-validation before any has run. It gets their fits
done together, then lets each fold run here with an estimator whose `fit` replays the record.
"""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from joblib import Parallel, parallel_config
from joblib.parallel import FallbackToBackend, ParallelBackendBase, ThreadingBackend
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection._search import BaseSearchCV
from sklearn.utils import get_tags
from threadpoolctl import ThreadpoolController

from nncourse.experiments.fitting import Fit, Record
from nncourse.experiments.runner import Runner

Call: TypeAlias = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]

FOLD_FUNCTIONS = {"_fit_and_score", "_fit_and_predict"}


@contextmanager
def routing_fits_to(runner: Runner) -> Iterator[None]:
    with parallel_config(_Backend(runner)), _routing_refits_to(runner):
        yield


def fit_each(runner: Runner, fits: Sequence[Fit]) -> list[Any]:
    """Fit each estimator in place, on all of its rows."""
    for fit, record in zip(fits, runner.records(fits), strict=True):
        if record:
            record.replay(fit.estimator)
        else:
            fit.estimator.fit(fit.X, fit.y)
            runner.progress.advance()
    return [fit.estimator for fit in fits]


def _replace_next_fit(estimator: Any, replacement: Callable[..., object]) -> None:
    def fit(*args: Any, **kwargs: Any) -> Any:
        del estimator.fit
        replacement(*args, **kwargs)
        return estimator

    estimator.fit = fit


@contextmanager
def _routing_refits_to(runner: Runner) -> Iterator[None]:
    """A search refits its winner without joblib, straight after it sets `best_estimator_`."""

    def get_winner(search: Any) -> Any:
        if "best_estimator_" not in vars(search):
            raise AttributeError(f"{type(search).__name__} has no attribute 'best_estimator_'")
        return vars(search)["best_estimator_"]

    def set_winner(search: Any, winner: Any) -> None:
        vars(search)["best_estimator_"] = winner
        if not isinstance(winner, BaseEstimator):
            return
        unfitted = clone(winner)

        def refit(X: Any, y: Any = None, **params: Any) -> None:
            if params:
                winner.fit(X, y, **params)
            else:
                vars(winner).update(vars(*fit_each(runner, [Fit(unfitted, X, y)])))

        _replace_next_fit(winner, refit)

    if "best_estimator_" in vars(BaseSearchCV):  # an experiment in another thread has the hook
        yield
        return
    BaseSearchCV.best_estimator_ = property(get_winner, set_winner)
    try:
        yield
    finally:
        del BaseSearchCV.best_estimator_


@dataclass
class _Job:
    calls: list[Call]
    report_done: Callable[[], None]
    results: list[Any] | None = None


class _Backend(ParallelBackendBase):
    """Collects the jobs of a `Parallel` call, and runs them all when the first result is wanted."""

    supports_return_generator = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(nesting_level=0)
        self._runner = runner
        self._waiting: list[_Job] = []
        self._n_jobs_asked = 1

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        return 2  # with 1, joblib would bypass the backend

    def configure(self, n_jobs: int, parallel: Any, prefer: str | None = None, **_: Any) -> int:
        if prefer == "threads":  # the trees of a forest, not folds
            raise FallbackToBackend(ThreadingBackend(nesting_level=0))
        parallel.pre_dispatch = "all"
        self._n_jobs_asked = n_jobs
        return self.effective_n_jobs(n_jobs)

    def submit(self, func: Any, callback: Callable[[], None]) -> _Job:
        self._waiting.append(_Job(func.items, callback))
        return self._waiting[-1]

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._waiting = []

    def retrieve_result(self, out: _Job, timeout: float | None = None) -> list[Any] | None:
        if out.results is None:
            jobs, self._waiting = self._waiting, []
            results = iter(self._run([call for job in jobs for call in job.calls]))
            for job in jobs:
                job.results = [next(results) for _ in job.calls]
        out.report_done()
        return out.results

    def _run(self, calls: list[Call]) -> list[Any]:
        fits = [fit for call in calls if (fit := _fit_in(call))]
        if len(fits) < len(calls):
            return Parallel(self._n_jobs_asked, backend="loky")(calls)
        records = self._runner.records(fits)
        return [self._run_fold(*each) for each in zip(calls, fits, records, strict=True)]

    def _run_fold(self, call: Call, fit: Fit, record: Record | None) -> Any:
        function, args, kwargs = call
        if record is None:
            result = function(*args, **kwargs)
            self._runner.progress.advance()
            return result
        _replace_next_fit(fit.estimator, lambda *_: record.replay(fit.estimator))
        # Boosting starts its threads once for each tree, and on a busy machine they wait for seconds.
        with _thread_pools().limit(limits=1):
            result = function(fit.estimator, *args[1:], **kwargs)
        if isinstance(result, dict) and "fit_time" in result:
            result["fit_time"] = record.seconds
        return result


@functools.cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _fit_in(call: Call) -> Fit | None:
    """The fit that a call makes, if it is a plain one on some rows of X and y."""
    function, args, kwargs = call
    if getattr(function, "__name__", None) not in FOLD_FUNCTIONS:
        return None
    given = inspect.signature(function).bind(*args, **kwargs).arguments
    estimator = given["estimator"]
    if given["fit_params"] or not isinstance(estimator, BaseEstimator):
        return None
    if parameters := given.get("parameters"):
        estimator = clone(estimator).set_params(**clone(parameters, safe=False))
    if get_tags(estimator).input_tags.pairwise:
        return None
    return Fit(estimator, given["X"], given["y"], given["train"])
