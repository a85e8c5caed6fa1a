"""One assignment's editions, as both `nncourse build` and nbgrader make them."""

from nbformat import NotebookNode

from nncourse import cells
from nncourse.authoring import editions
from nncourse.authoring.assignment import Assignment
from nncourse.authoring.draws import draw_suites
from nncourse.authoring.rules import enforce_rules
from nncourse.checks.plain import close
from nncourse.checks.suite import record_data, write_record
from nncourse.errors import CourseError
from nncourse.teaching.course import Course

RECORD_TOLERANCE = 1e-9


def prepare(course: Course, assignment: Assignment) -> NotebookNode:
    """The full edition of a master that keeps the rules, with a freshly drawn record."""
    enforce_rules(assignment)
    return editions.full_edition(assignment, _record(course, assignment))


def _record(course: Course, assignment: Assignment) -> str:
    """Keep the released record if it differs only in last digits, as it may between processors."""
    fresh = write_record(draw_suites(assignment))
    # nbgrader empties release/ before it regenerates it, so look in the worked edition too.
    for path in (course.notebook("release", assignment.name), course.worked(assignment.name)):
        try:
            old = cells.record_in(cells.read_notebook(path)) or ""
            if close(record_data(old), record_data(fresh), RECORD_TOLERANCE, RECORD_TOLERANCE):
                return old
        except CourseError:
            continue
    return fresh
