"""`nncourse publish` as a whole process, beside nbconvert making plain pages of the same lessons."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import ROOT, Row, command_time

FOLDERS = ("notebooks", "release", "source", "src")
FILES = ("LICENSE", "README.md", "nbgrader_config.py", "pyproject.toml")


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        for name in FOLDERS:
            shutil.copytree(ROOT / name, course / name)
        for name in FILES:
            shutil.copy(ROOT / name, course)
        ours = command_time(course, "nncourse", "publish")
        peer = sum(
            command_time(course, "jupyter-nbconvert", "--to", kind, "notebooks/*.ipynb")
            for kind in ("html", "slides")
        )
        yield Row("`publish`, every lesson", ours, peer, "`nbconvert` to pages and slides alone")
        files = [path for path in (course / "public").rglob("*") if path.is_file()]
        yield Row("Size of `public/`", sum(path.stat().st_size for path in files) / 1e6, unit="MB")
