"""How a Colab edition's text differs from the release's. Each change here can be undone exactly."""

import re
from collections.abc import Callable

COLAB_ADDRESS = "https://colab.research.google.com/github"
ADDITION = {
    "code": ("# Colab edition only: from here", "# Colab edition only: to here"),
    "markdown": ("<!-- Colab edition only: from here -->", "<!-- Colab edition only: to here -->"),
}

_FILE = r"(?P<file>(?P<name>[\w-]+)\.ipynb(?:#[\w%.-]*)?)"
_TEXT = r"(?P<text>[^\[\]<>]*)"
_RELEASED_LINK = re.compile(rf"\[{_TEXT}\]\(\.\./[\w-]+/{_FILE}\)")
_COLAB_LINKS = (
    re.compile(rf"\[{_TEXT}\]\({re.escape(COLAB_ADDRESS)}/[\w.%/-]+/colab/{_FILE}\)"),
    re.compile(rf'<abbr title="Upload {_FILE} to open it">{_TEXT}</abbr>'),
)


def addition(cell_type: str, text: str) -> str:
    begin, end = ADDITION[cell_type]
    return f"{begin}\n{text}\n{end}\n"


def relinked(source: str, address_of: Callable[[str], str | None]) -> str:
    """Colab has no neighbouring files: link to a notebook's address, or else name its file."""

    def link(match: re.Match[str]) -> str:
        if address := address_of(match["name"]):
            anchor = "".join(match["file"].partition("#")[1:])
            return f"[{match['text']}]({address}{anchor})"
        return f'<abbr title="Upload {match["file"]} to open it">{match["text"]}</abbr>'

    return _RELEASED_LINK.sub(link, source)


def as_released(source: str) -> str:
    """A cell without what the Colab edition changed in it. Other cells come back as they are."""
    for begin, end in ADDITION.values():
        before, _, rest = source.partition(begin)
        _, closed, after = rest.partition(end)
        if closed:
            source = before + after.removeprefix("\r").removeprefix("\n")
    for link in _COLAB_LINKS:
        source = link.sub(r"[\g<text>](../\g<name>/\g<file>)", source)
    return source
