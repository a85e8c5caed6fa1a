"""Checks for a source notebook that an author runs: drawn from the answer key beside it."""

from pathlib import Path
from typing import Any

from nncourse.authoring.assignment import Assignment
from nncourse.authoring.draws import draw_suites
from nncourse.checks.notebook import Helpers, helpers


def checks_from_source(namespace: dict[str, Any]) -> Helpers:
    assignment = Assignment(Path.cwd())
    return helpers(lambda: draw_suites(assignment), namespace)
