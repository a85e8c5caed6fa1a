"""Plug the course into nbgrader, through its own extension points."""

import os
import sysconfig

from traitlets.config import Config


def configure(c: Config) -> None:
    # nbgrader runs `alembic` by name to create a gradebook, even from an inactive environment.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), scripts])

    # nbgrader copies whatever is not ignored to students; masters and answer keys are *.py.
    c.CourseDirectory.ignore = [".*", "*.py", "*.py[~.]*", "*.pyc", "*~", "__pycache__", "feedback"]
    # A mark scheme stands under its question, where Formgrader shows it to the marker.
    c.ClearMarkScheme.enforce_metadata = False

    c.GenerateAssignment.preprocessors = ["nncourse.authoring.preprocessors.Release"]
