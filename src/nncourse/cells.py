"""What the cells of a course notebook are for, read from their nbgrader metadata and tags."""

import hashlib
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from nncourse.errors import CourseError

SETUP_ID = "setup"
ILLUSTRATION = "illustration"
RECORD = re.compile(r'load_checks\(\s*globals\(\),\s*"([^"]*)"')


def read_notebook(path: Path) -> NotebookNode:
    """Read a notebook file, or say in one line why it is not one."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        if not all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            raise ValueError("a cell has no text")
    except OSError as error:
        raise CourseError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, TypeError, LookupError, AttributeError, nbformat.ValidationError):
        raise CourseError(f"{path} is not a Jupyter notebook, or is cut short.") from None
    return notebook


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def is_test(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("grade")) and not is_answer(cell)


def is_illustration(cell: NotebookNode) -> bool:
    return ILLUSTRATION in cell.metadata.get("tags", [])


def checked_exercise(cell: NotebookNode) -> str | None:
    """The exercise that a cell checks, if the cell is just `check("name")`."""
    match = re.fullmatch(r'check\("(\w+)"\)', cell.source.strip())
    return match[1] if match and cell.cell_type == "code" else None


def record_in(notebook: NotebookNode) -> str | None:
    found = (RECORD.search(cell.source) for cell in notebook.cells)
    return next((match[1] for match in found if match), None)


def text_id(source: str) -> str:
    """A cell id made from the text, blind to the trailing spaces that Colab strips."""
    text = "\n".join(line.rstrip() for line in source.strip().splitlines())
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
