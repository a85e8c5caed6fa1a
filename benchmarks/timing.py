"""What the benchmarks share: a row of the results, and ways to time."""

import subprocess
import sysconfig
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Row:
    """One measurement, beside its peer's from the same run where there is a peer."""

    what: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    unit: str = "s"


def best_of(repeats: int, action: Callable[[], object]) -> float:
    """The shortest wall time of several calls, in seconds."""

    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def command_time(folder: Path, program: str, *arguments: str, repeats: int = 1) -> float:
    """The wall time of a whole process of this environment, which must succeed."""
    command = [str(Path(sysconfig.get_path("scripts"), program)), *arguments]
    return best_of(
        repeats, lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
    )
