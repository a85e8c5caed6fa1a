"""How the instructor's commands grow from 200 students to 2,000."""

import contextlib
import threading
import zipfile
from collections.abc import Iterator

import psutil

from benchmarks.classes import our_class
from benchmarks.timing import Row, command_time
from nncourse.teaching.course import Course

NAME = "01-neuron"
SAMPLE_SECONDS = 1.0


def measure() -> Iterator[Row]:
    with our_class(NAME, 200) as small, our_class(NAME, 2_000) as large:
        (small_time, small_memory), (time, memory) = _first_run(small), _first_run(large)
        yield Row("`grade`, 200 students", small_time, time, "2,000 students")
        yield Row("Its peak memory", small_memory, memory, "2,000 students", "MB")
        download = large.root / "download.zip"
        with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
            for student in large.students("submitted", NAME):
                path = large.notebook("submitted", NAME, student)
                archive.write(path, f"studentsynthetic_{student}_1_{path.name}")
        for arguments in (["grade"], ["feedback"], ["export", "--to", "grades.csv"], ["report"]):
            again = command_time(large.root, "nncourse", *arguments, repeats=2)
            yield Row(f"Then `{arguments[0]}`, 2,000 students", again, time, "the first `grade`")
        with our_class(NAME, 0) as empty:
            collecting = command_time(empty.root, "nncourse", "collect", NAME, str(download))
            yield Row("`collect`, 2,000 students", collecting, time, "the first `grade`")
            due = ("due", NAME, "2027-02-01 12:00", "UTC")
            yield Row(
                "`due`: mostly start-up", command_time(empty.root, "nncourse", *due, repeats=2)
            )


def _first_run(course: Course) -> tuple[float, float]:
    """Seconds, and the most megabytes that all its processes held together, shared pages once."""
    done, samples = threading.Event(), [0]

    def sample() -> None:
        while not done.wait(SAMPLE_SECONDS):
            total = 0
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    total += process.memory_full_info().pss
            samples.append(total)

    threading.Thread(target=sample, daemon=True).start()
    seconds = command_time(course.root, "nncourse", "grade")
    done.set()
    return seconds, max(samples) / 2**20
