"""Grades as a plain CSV table."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

from nbgrader import api

from nncourse.files import write_whole
from nncourse.grading.results import NOT_GRADED, Result, current_results
from nncourse.teaching.course import Course

COLUMNS = """assignment student_id last_name first_name email points maximum penalty status detail
submitted_utc due_utc"""
NOT_SUBMITTED = "not submitted"


def write_plain(
    course: Course,
    gradebook: api.Gradebook,
    path: Path,
    names: Collection[str] | None = None,
    students: Collection[str] | None = None,
) -> int:
    """One row for each student and assignment; only a final grade is filled in. Returns the count."""
    roster = {student.id: student for student in gradebook.students}
    rows = []
    for name in names or [n for n in course.names if course.students("submitted", n)]:
        results = current_results(course, gradebook, name)
        handed_in = set(course.students("submitted", name))
        maximum = maximum_points(gradebook, name)
        for student in sorted(students or {*roster, *handed_in}):
            person = [getattr(roster.get(student), key, None) or "" for key in COLUMNS.split()[2:5]]
            absent = NOT_GRADED if student in handed_in else NOT_SUBMITTED
            outcome = _outcome(results.get(student), maximum, absent)
            rows.append([name, *map(as_text, [student, *person]), *outcome])
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS.split(), *rows])
    # Without the byte-order mark, Excel garbles accented names.
    write_whole(path, text.getvalue().encode("utf-8-sig", errors="replace"))
    return len(rows)


def maximum_points(gradebook: api.Gradebook, name: str) -> float | None:
    try:
        return float(gradebook.find_assignment(name).max_score)
    except api.MissingEntry:
        return None


def _outcome(result: Result | None, maximum: float | None, absent: str) -> list[object]:
    out_of = "" if maximum is None else f"{maximum:g}"
    if result is None:
        return ["", out_of, "", absent, "", "", ""]
    points, penalty = (f"{x:g}" if result.is_final else "" for x in (result.score, result.penalty))
    detail = as_text((result.record and result.record.problem) or "")
    return [points, out_of, penalty, result.standing, detail, result.timestamp, result.due]


def as_text(value: str) -> str:
    """Keep a spreadsheet from reading a name as a formula."""
    return (
        f"'{value}"
        if value.lstrip().startswith(("=", "+", "-", "@")) or value[:1] in ("\t", "\r")
        else value
    )
