"""Run the named benchmarks, or all of them, and print each as a Markdown table."""

import compileall
import importlib
import pkgutil
import re
import sys
import sysconfig

from benchmarks.timing import ROOT, Row

SUPPORT = {"__main__", "classes", "timing"}


def main(names: list[str]) -> None:
    found = pkgutil.iter_modules([str(ROOT / "benchmarks")])
    known = [module.name for module in found if module.name not in SUPPORT]
    if unknown := set(names) - set(known):
        sys.exit(f"There is no benchmark {min(unknown)}. They are: {', '.join(known)}.")
    # Missing bytecode more than doubles start-up, for us and for our peers.
    for folder in (ROOT / "src", sysconfig.get_path("purelib"), sysconfig.get_path("stdlib")):
        compileall.compile_dir(folder, quiet=2, workers=0, rx=re.compile("/tests?/"))
    for name in names or known:
        print(f"\n## {name}\n\n| What | Ours | Peer | Peer ÷ ours |\n|---|---|---|---|")
        for row in importlib.import_module(f"benchmarks.{name}").measure():
            print(_line(row), flush=True)


def _line(row: Row) -> str:
    ours = f"| {row.what} | {row.ours:.4g} {row.unit} |"
    if row.peer is None:
        return f"{ours} | |"
    return f"{ours} {row.peer:.4g} {row.unit}, {row.peer_name} | {row.peer / row.ours:.3g} |"


if __name__ == "__main__":
    main(sys.argv[1:])
