"""Which of the notebook's names a cell binds and reads, found without running it."""

import ast
import functools
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager


@dataclass(frozen=True)
class Names:
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    # The reads made inside functions and classes: the only ones that can happen later on.
    reads_later: frozenset[str] = frozenset()


def as_python(source: str) -> str | None:
    """The cell with IPython's magics translated, or None if it is not valid code."""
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
    later = frozenset(_nested_reads(module))
    return Names(
        frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_referenced()) | later,
        later,
    )


def _nested_reads(scope: symtable.SymbolTable) -> Iterator[str]:
    for child in scope.get_children():
        yield from (s.get_name() for s in child.get_symbols() if s.is_global())
        yield from _nested_reads(child)
