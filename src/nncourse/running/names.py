"""Which of the notebook's names a cell binds and reads, found without running it."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

PYTHON_CELL_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()


def as_python(source: str) -> str | None:
    """The cell with IPython's magics translated, or None if it is not valid code."""
    source = PYTHON_CELL_MAGIC.sub("", source)
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                ast.parse(source)
            except SyntaxError:
                source = TransformerManager().transform_cell(source)
                ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return source


@functools.lru_cache(maxsize=2048)
def names_in(source: str) -> Names:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = symtable.symtable(as_python(source) or "", "<cell>", "exec")
    except (SyntaxError, RecursionError):
        return Names()
    symbols = module.get_symbols()
    return Names(
        frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_referenced()) | set(_nested_reads(module)),
    )


def _nested_reads(scope: symtable.SymbolTable) -> Iterator[str]:
    for child in scope.get_children():
        yield from (s.get_name() for s in child.get_symbols() if s.is_global())
        yield from _nested_reads(child)


@functools.lru_cache(maxsize=2048)
def statements(source: str) -> tuple[str, ...]:
    """The cell's top-level statements, each as code of its own."""
    code = as_python(source) or ""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code).body
        return (code,) if len(body) == 1 else tuple(map(ast.unparse, body))
    except (RecursionError, ValueError):
        return (code,)


def imported_modules(sources: Iterable[str]) -> tuple[str, ...]:
    """The modules that these cells import, to load before any clock starts."""
    modules = set()
    for source in sources:
        for node in ast.walk(ast.parse(as_python(source) or "")):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                # What is imported from a package may be a module itself.
                modules |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return tuple(sorted(modules))
