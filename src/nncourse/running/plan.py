"""Decide which cells to run, and for how long, from the names that the answers depend on."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from nncourse.checks.diagnose import CRASHED
from nncourse.checks.observe import INTERRUPTED
from nncourse.running.job import CellRun, Step
from nncourse.running.names import names_in, statements

# For a cell or an exercise's cases; over fifty times what any solution takes.
SECONDS = 5.0
# A cell that no answer depends on gets this share of that.
SCRATCH_SHARE = 0.2


class Role(Enum):
    LESSON = auto()
    # Run only if an answer leans on a name that it alone binds.
    ILLUSTRATION = auto()
    # An instructor's ordinary `assert` cell.
    TEST = auto()
    STUDENT = auto()


@dataclass(frozen=True)
class Plan:
    # By the cell's position in the notebook.
    steps: dict[int, Step]
    skipped_names: frozenset[str]
    # Built-in names that the student overwrote, and that no answer uses.
    unused_shadows: tuple[str, ...]


def plan(cells: dict[int, tuple[Role, str]], answers: Iterable[str], seconds: float) -> Plan:
    def sources(*roles: Role) -> list[str]:
        return [source for role, source in cells.values() if role in roles]

    own = [statement for source in sources(Role.STUDENT) for statement in statements(source)]
    only_illustrated = _bound(sources(Role.ILLUSTRATION)) - _bound(
        sources(Role.LESSON, Role.STUDENT)
    )
    binders: dict[str, list[str]] = defaultdict(list)
    for source in own:
        for name in names_in(source).binds:
            binders[name].append(source)
    for source in sources(Role.ILLUSTRATION):
        for name in names_in(source).binds & only_illustrated:
            binders[name].append(source)
    tested = {name for source in sources(Role.TEST) for name in names_in(source).reads}
    needed = _closure({*answers, *tested}, binders)
    shadows = _bound(own) & vars(builtins).keys()

    steps = {}
    for position, (role, source) in cells.items():
        binds = names_in(source).binds
        if role is Role.STUDENT:
            limit = seconds if binds & needed else seconds * SCRATCH_SHARE
            vital = [s for s in statements(source) if names_in(s).binds & needed]
            steps[position] = Step(source, limit, rescue=() if vital == [source] else tuple(vital))
        elif role is not Role.ILLUSTRATION or binds & needed & only_illustrated:
            hidden = shadows & names_in(source).reads
            steps[position] = Step(source, seconds, hide=tuple(sorted(hidden)))
    return Plan(steps, frozenset(only_illustrated - needed), tuple(sorted(shadows - needed)))


def problem_with(source: str, run: CellRun, chosen: Plan) -> str | None:
    """A sentence about a cell that failed, unless that was only for want of a skipped cell."""
    missing = re.match(r"NameError: name '(\w+)'", run.error or "")
    if not run.error or (missing and missing[1] in chosen.skipped_names):
        return None
    start = source.strip().partition("\n")[0][:50]
    if run.error == INTERRUPTED:
        return f"The cell `{start}` ran too long and was cut short."
    if run.error == CRASHED:
        return f"The cell `{start}` ended Python or passed a limit; the other cells ran without it."
    line = f" at `{run.line[:80]}`" if run.line and not run.line.startswith(start) else ""
    return f"The cell `{start}` stopped{line}: {run.error.splitlines()[0][:120]}"


def _bound(sources: Sequence[str]) -> set[str]:
    return {name for source in sources for name in names_in(source).binds}


def _closure(names: set[str], binders: dict[str, list[str]]) -> set[str]:
    waiting = list(names)
    while waiting:
        for source in binders.pop(waiting.pop(), []):
            fresh = names_in(source).reads - names
            names |= fresh
            waiting += fresh
    return names
