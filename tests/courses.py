"""Scratch course directories, and the real commands run in them."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NEURON = "01-neuron"

needs_confinement = pytest.mark.skipif(
    sys.platform != "linux" and "CI" not in os.environ,
    reason="students' code can be confined only on Linux",
)


def make_course(folder, *names):
    """A course directory with these assignments, as a fresh clone has them."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    (folder / "notebooks").mkdir()
    for name in names or [NEURON]:
        for step in ("source", "release"):
            shutil.copytree(ROOT / step / name, folder / step / name)
        shutil.copy(ROOT / "notebooks" / f"{name}.ipynb", folder / "notebooks")
    return folder


def command(program, *arguments):
    return [str(Path(sysconfig.get_path("scripts"), program)), *map(str, arguments)]


def run(folder, program, *arguments, succeeds=True, **options):
    done = subprocess.run(
        command(program, *arguments), cwd=folder, capture_output=True, text=True, **options
    )
    if succeeds is not None:
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done


def refusal(folder, *arguments):
    """The one line with which `nncourse` turns down bad input."""
    lines = run(folder, "nncourse", *arguments, succeeds=False).stderr.splitlines()
    assert len(lines) == 1, lines
    return lines[0]


def submit(course, student, content, name=NEURON, file=None):
    path = course / "submitted" / student / name / (file or f"{name}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path
