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
def start(
    folder: Annotated[Path, typer.Argument(help="Where your notebooks live.")] = Path("work"),
    launch: Annotated[bool, typer.Option(help="Open JupyterLab.")] = True,
) -> None:
    """Copy the notebooks to a folder, never over your work, and open JupyterLab."""
    from nncourse.student import start as starting

    copies = starting.copy_edition(folder)
    new = sum(copies.values())
    print(f"{folder}: {new} notebooks copied, {len(copies) - new} already there and left alone.")
    if launch:
        raise typer.Exit(starting.launch(folder, next(iter(copies))))


@app.command()
def check(notebooks: Annotated[list[Path], typer.Argument(help="Your saved notebooks.")]) -> None:
    """Run notebooks afresh and show the visible checks. Fails unless all pass."""
    from nncourse.student.check_command import check_notebooks

    if not check_notebooks(notebooks):
        raise typer.Exit(1)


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
    from nncourse.teaching.build_command import build_course, check_course

    if check:
        check_course(course, assignment)
    else:
        build_course(course, assignment, rerun=rerun)


@app.command()
def grade(
    assignment: AssignmentName = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
) -> None:
    """Grade what has changed in submitted/, into autograded/ and the gradebook."""
    course = _course()
    from nncourse.grading import command

    if no_sandbox:
        course.config.Grader.sandbox = False
    command.grade(course, assignment, scheduler)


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
