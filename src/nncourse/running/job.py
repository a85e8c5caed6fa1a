"""Run one notebook's code, then probe its functions: a function from data to data."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from nncourse.checks.diagnose import CRASHED
from nncourse.checks.observe import INTERRUPTED
from nncourse.checks.plain import Plain, to_plain
from nncourse.checks.suite import Observation, Outcome, Probe
from nncourse.errors import CourseError

# A whole job may use this many times the limit of one step.
TOTAL_SHARE = 60


@dataclass(frozen=True)
class Step:
    source: str
    seconds: float
    # Statements to run one by one if the cell fails, so that a stray line costs no definition.
    rescue: tuple[str, ...] = ()
    # Names to take out of the namespace while the cell runs.
    hide: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    steps: Sequence[Step]
    probes: Sequence[Probe]
    probe_seconds: float
    hide: tuple[str, ...] = ()


@dataclass(frozen=True)
class CellRun:
    outputs: list[dict[str, Any]] = field(default_factory=list)
    error: str | None = None
    # The cell's own line that raised the error, where that is known.
    line: str | None = None


@dataclass(frozen=True)
class JobResult:
    cells: list[CellRun]
    observations: dict[str, Observation]


class Died(Exception):
    """The process is gone: by itself, or killed for passing a limit."""

    def __init__(self, out_of_time: bool = False) -> None:
        self.error = INTERRUPTED if out_of_time else CRASHED


class OutOfTime(CourseError):
    """The notebook as a whole took too long for a fair score."""


class Session(Protocol):
    """A process that holds one notebook's namespace. Its replies are not to be trusted."""

    @property
    def spent(self) -> float: ...
    def execute(self, source: str, seconds: float) -> CellRun: ...
    def call(self, function: str, argument: Plain, seconds: float) -> Plain:
        """Call a function of `nncourse.running.inside`."""

    def close(self) -> None: ...


def run_job(job: Job, open_session: Callable[[], Session]) -> JobResult:
    with contextlib.closing(_Runner(open_session, job.probe_seconds)) as runner:
        cells = [runner.run(step) for step in job.steps]
        return JobResult(cells, {p.name: runner.probe(p, job.hide) for p in job.probes})


class _Runner:
    """After a death, starts a new process and replays the steps that had worked."""

    def __init__(self, open_session: Callable[[], Session], seconds: float) -> None:
        self._open = open_session
        self._seconds = seconds
        self._session: Session | None = None
        self._survived: list[Step] = []
        self._spent = 0.0

    def run(self, step: Step) -> CellRun:
        try:
            run = self._execute(self._live(), step)
            self._survived.append(step)
        except Died as death:
            self.close()
            run = CellRun(error=death.error)
        for statement in step.rescue if run.error else ():
            self.run(Step(statement, step.seconds))
        return run

    def probe(self, probe: Probe, hide: tuple[str, ...]) -> Observation:
        reaches: list[str] = []
        try:
            session = self._live()
            if hide:
                session.call("hide", hide, self._seconds)
            try:
                return _checked(probe, session.call("probe", vars(probe), self._seconds))
            except Died:
                # What it calls decides whether an earlier exercise is to blame.
                self.close()
                reaches = _names(self._live().call("reaches", probe.name, self._seconds))
                raise
        except Died as death:
            self.close()
            return Observation([Outcome(error=death.error)] * len(probe.inputs), reaches)

    def close(self) -> None:
        if self._session:
            session, self._session = self._session, None
            self._spent += session.spent
            session.close()

    def _live(self) -> Session:
        limit = self._seconds * TOTAL_SHARE
        if self._spent + (self._session.spent if self._session else 0) > limit:
            raise OutOfTime(f"The notebook ran for more than {limit:g} seconds in all.")
        if self._session is None:
            # Starting again is never free, or a notebook could die without end.
            self._spent += self._seconds / 5
            self._session = self._open()
            for step in self._survived:
                self._execute(self._session, step)
        return self._session

    def _execute(self, session: Session, step: Step) -> CellRun:
        if step.hide:
            session.call("hide", step.hide, self._seconds)
        run = session.execute(step.source, step.seconds)
        if step.hide:
            session.call("unhide", None, self._seconds)
        return run


def _checked(probe: Probe, reply: Plain) -> Observation:
    """Rebuild an observation field by field: the student's process may have sent anything."""
    try:
        if reply["outcomes"] is None:
            return Observation(None)
        outcomes = [
            Outcome(
                to_plain(o["value"]),
                short_text(o["error"]),
                short_text(o["line"]),
                short_text(o["printed"]) or "",
                _names(o["changed"]),
            )
            for o, _ in zip(reply["outcomes"], probe.inputs, strict=True)
        ]
        return Observation(outcomes, _names(reply["reaches"]), _names(reply["variables"]))
    except (TypeError, LookupError, ValueError):
        raise Died from None


def short_text(reply: Plain) -> str | None:
    return str(reply)[:1000].encode(errors="replace").decode() if reply else None


def _names(reply: Plain) -> list[str]:
    return [name for name in reply if isinstance(name, str)] if isinstance(reply, list) else []
