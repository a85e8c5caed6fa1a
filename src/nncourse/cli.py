"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nncourse.errors import CourseError

if TYPE_CHECKING:
    from nncourse.teaching.course import Course

app = typer.Typer(
    help="A first course on neural networks.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

AssignmentName = Annotated[
    str | None, typer.Argument(help="Such as 01-neuron. All of them if left out.")
]


@app.command()
def start() -> None:
    """x"""


@app.command()
def build(
    assignment: AssignmentName = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail on drift.")] = False,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Execute the worked edition even if it is unchanged.")
    ] = False,
) -> None:
    """Regenerate the editions from source/, and register the assignments."""
    course = _course()
    from nncourse.authoring import build as building

    assignments = course.assignments(assignment)
    if check:
        paths = [path for each in assignments for path in building.drifted(course, each)]
        if paths:
            listed = ", ".join(str(path.relative_to(course.root)) for path in paths)
            raise CourseError(f"Out of date: {listed}. Run `nncourse build`.")
    else:
        for each in assignments:
            for path in building.build(course, each, rerun=rerun):
                print(f"Wrote {path.relative_to(course.root)}")
    print("Every generated file is up to date.")


def _course() -> "Course":
    try:
        from nncourse.teaching.course import Course
    except ModuleNotFoundError as error:
        raise CourseError(
            f'This command needs {error.name}. In the course directory, run: pip install ".[teach]"'
        ) from None
    return Course.at(Path.cwd())


def main() -> None:
    try:
        app()
    except (CourseError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
