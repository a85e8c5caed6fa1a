"""Worker processes, started on first need and kept for the next experiment."""

import functools
import signal
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from joblib.parallel import ParallelBackendBase

from nncourse.experiments.fitting import Fit, Record, record_fit

IDLE_SECONDS = 300
# Windows delivers an interrupt only between waits.
WAIT_SECONDS = 0.2


@functools.cache
def _executor() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(
        cpu_count() + 1,
        timeout=IDLE_SECONDS,
        env=dict.fromkeys(ParallelBackendBase.MAX_NUM_THREADS_VARS, "1"),
        # Jupyter interrupts the workers too, and a network would come back half trained.
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )


def stop_workers() -> None:
    if _executor.cache_info().currsize:
        executor = _executor()
        _executor.cache_clear()
        executor.shutdown(kill_workers=True)


def fit_in_workers(fits: Mapping[int, Fit], finished: Callable[[int, Record], None]) -> None:
    """Call `finished` as each fit succeeds. Those that fail, for any reason, are passed over."""
    cores = cpu_count()
    waiting = deque(fits)
    running: dict[Future[Record], int] = {}
    try:
        while waiting or running:
            # The last fit shares the cores with those before it, instead of leaving all but one
            # idle: five folds on two cores take the time of 2.5 fits, not 3.
            while waiting and (len(running) < cores or len(running) + len(waiting) == cores + 1):
                index = waiting.popleft()
                running[_executor().submit(record_fit, fits[index])] = index
            for future in wait(running, WAIT_SECONDS, FIRST_COMPLETED).done:
                index = running.pop(future)
                if future.exception() is None:
                    finished(index, future.result())
    except (BrokenExecutor, NotImplementedError, OSError):
        stop_workers()  # a worker was killed, or this system cannot start any
    except BaseException:
        stop_workers()
        raise
