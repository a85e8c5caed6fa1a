"""Scratch courses that can be published, and a search of all that they publish."""

import html
import re
import shutil
import zipfile

from courses import ROOT, make_course
from secrets_of_the_course import leaks_in


def publishable_course(folder, *names):
    """With what the wheel is built from."""
    make_course(folder, *names)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def _files_under(public):
    for path in filter(lambda path: path.is_file(), public.rglob("*")):
        if path.suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                yield from ((name, wheel.read(name)) for name in wheel.namelist())
        elif path.suffix == ".html":
            # Highlighting cuts code into spans, and Markdown's quotes and dollars are typeset.
            text = re.sub(
                r'<span class="math inline">(.*?)</span>', r"$\1$", path.read_text("utf-8")
            )
            text = html.unescape(re.sub(r"</?(span|p|strong|em)\b[^>]*>", "", text))
            yield path.name, re.sub("[‘’“”]", "", text).encode()
        else:
            yield path.name, path.read_bytes()


def leaks_under(public):
    found = ((name, leaks_in(name, content)) for name, content in _files_under(public))
    return {name: leaks for name, leaks in found if leaks}
