"""Collect a cell's outputs as text and pictures only, up to a limit in bytes."""

import re
from typing import Any, TypeGuard

MAX_TEXT = 20_000
MAX_PICTURE = 1_000_000
# For all the cells of one process together.
MAX_TOTAL = 5_000_000
CUT = "\n[output cut short]\n"
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


class Outputs:
    """Takes kernel messages, which a student can forge, and keeps nothing that a page would run."""

    def __init__(self) -> None:
        self._total_left = MAX_TOTAL
        self._text_left = MAX_TEXT
        self._kept: list[dict[str, Any]] = []

    def take(self) -> list[dict[str, Any]]:
        """One cell's outputs, in nbformat's shape; the next cell starts afresh."""
        kept, self._kept, self._text_left = self._kept, [], MAX_TEXT
        return kept

    def add(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "clear_output":
            self._kept.clear()
        elif kind == "stream":
            self._add_stream("stderr" if content["name"] == "stderr" else "stdout", content["text"])
        elif kind == "error":
            name, text = _text(content["ename"])[:100], _text(content["evalue"])[:500]
            if self._spend(len(text) + 200):
                trace = [self._cut("\n".join(content["traceback"])) or f"{name}: {text}"]
                self._keep(kind, ename=name, evalue=text, traceback=trace)
        elif kind in ("display_data", "execute_result"):
            self._add_display(kind, content["data"])

    def _add_stream(self, name: str, text: str) -> None:
        if text := self._cut(text):
            if self._kept and self._kept[-1].get("name") == name:
                self._kept[-1]["text"] += text
            elif self._spend(100):
                self._keep("stream", name=name, text=text)

    def _add_display(self, kind: str, data: dict[str, Any]) -> None:
        # A result keeps its start whatever was printed before it: it may be a test's partial credit.
        plain = _text(data.get("text/plain", ""))
        is_short_result = kind == "execute_result" and len(plain) < 100
        shown = {"text/plain": plain if is_short_result else self._cut(plain)}
        picture = data.get("image/png")
        if is_picture(picture) and self._spend(len(picture)):
            shown["image/png"] = picture
        if any(shown.values()) and self._spend(200):
            count = {"execution_count": None} if kind == "execute_result" else {}
            self._keep(kind, data=shown, metadata={}, **count)

    def _keep(self, kind: str, **fields: Any) -> None:
        self._kept.append({"output_type": kind, **fields})

    def _spend(self, size: int) -> bool:
        fits = size <= self._total_left
        self._total_left -= size * fits
        return fits

    def _cut(self, text: object) -> str:
        room = min(self._text_left, self._total_left)
        if room <= 0:
            return ""
        data = str(text)[: room + 1].encode(errors="replace")
        self._text_left -= len(data)
        self._total_left -= min(len(data), room)
        return data[:room].decode(errors="ignore") + CUT * (len(data) >= room)


def is_picture(data: Any, limit: int = MAX_PICTURE) -> TypeGuard[str]:
    return isinstance(data, str) and len(data) <= limit and bool(BASE64.fullmatch(data))


def _text(value: object) -> str:
    return str(value)[: MAX_TEXT + 1].encode(errors="replace").decode()
