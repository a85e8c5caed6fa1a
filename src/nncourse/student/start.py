"""`nncourse start`: a working copy of the student edition, opened in JupyterLab."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nncourse
from nncourse.errors import CourseError


def edition() -> Path:
    """The student edition: inside an installed wheel, or in the checkout that holds this package."""
    package = Path(nncourse.__file__).parent
    return package / "edition" if (package / "edition").is_dir() else package.parents[1] / "release"


def copy_edition(folder: Path) -> dict[Path, bool]:
    """Each notebook's place in the folder, and whether it is new. No file is ever replaced."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for your notebooks.")
    if folder.resolve() == edition().resolve():
        raise CourseError(f"{folder} holds the originals. Name another folder for your notebooks.")
    copies = {}
    for original in sorted(edition().glob("*/*.ipynb")):
        copy = folder / original.relative_to(edition())
        copies[copy] = not os.path.lexists(copy)
        if copies[copy]:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
    if not copies:
        raise CourseError("This installation of nncourse holds no notebooks. Install it again.")
    return copies


def launch(folder: Path, notebook: Path) -> int:
    opening = f"--LabApp.default_url=/lab/tree/{notebook.relative_to(folder).as_posix()}"
    # In a container the only user is often root, and Jupyter would refuse to start.
    command = [sys.executable, "-m", "jupyterlab", opening, "--allow-root"]
    if os.name == "posix":
        # Become JupyterLab, so that Ctrl+C and its question reach it directly.
        sys.stdout.flush()
        os.chdir(folder)
        os.execv(sys.executable, command)
    return subprocess.call(command, cwd=folder)
