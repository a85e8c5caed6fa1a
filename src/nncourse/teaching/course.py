"""A course directory: a clone of the repository, read with nbgrader's settings."""

import glob
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config
from traitlets.config.loader import load_pyconfig_files

from nncourse.authoring.assignment import Assignment
from nncourse.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"


@dataclass(frozen=True)
class Course:
    config: Config

    @classmethod
    def at(cls, root: Path) -> Self:
        if not (root / CONFIG_FILE).is_file():
            raise CourseError(f"{root} is not a course directory: it has no {CONFIG_FILE}.")
        config = Config({"CourseDirectory": {"root": str(root.resolve())}})
        for folder in [*reversed(jupyter_config_path()), str(root)]:
            try:
                config.merge(load_pyconfig_files([CONFIG_FILE], folder))
            except Exception as error:
                raise CourseError(f"Cannot load {Path(folder, CONFIG_FILE)}: {error}") from error
        return cls(config)

    @cached_property
    def directory(self) -> CourseDirectory:
        return CourseDirectory(config=self.config)

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where nbgrader keeps one step's files: source, release, submitted, autograded, feedback."""
        return Path(
            self.directory.format_path(
                getattr(self.directory, f"{step}_directory"), student, assignment
            )
        )

    def notebook(self, step: str, assignment: str, student: str = ".") -> Path:
        return self.folder(step, assignment, student) / f"{assignment}.ipynb"

    def students(self, step: str, assignment: str) -> list[str]:
        """Those who have a folder for the assignment, under nbgrader's directory structure."""
        before, _, after = str(self.folder(step, assignment, "\0")).partition("\0")
        folders = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}{os.sep}")  # noqa: PTH207
        return sorted(folder[len(before) : -len(after) - 1] for folder in folders)

    def worked(self, assignment: str) -> Path:
        return self.root / "notebooks" / f"{assignment}.ipynb"

    @cached_property
    def names(self) -> list[str]:
        folders = self.folder("source", ".").glob("*/")
        return sorted(f.name for f in folders if (f / f"{f.name}.py").is_file())

    def assignment(self, name: str) -> Assignment:
        # Shell completion gives `source/01-neuron/`.
        name = Path(name).name
        if name not in self.names:
            known = ", ".join(self.names) or "none"
            raise CourseError(f"There is no assignment {name!r}. The assignments are: {known}.")
        return Assignment(self.folder("source", name))

    def assignments(self, name: str | None = None) -> list[Assignment]:
        """The named assignment, or all of them."""
        if not self.names:
            raise CourseError(f"{self.root} is not a course directory: source/ holds no master.")
        return [self.assignment(each) for each in ([name] if name else self.names)]
