"""`nncourse check`: the verdicts on the terminal."""

from pathlib import Path

from nncourse.checks import render
from nncourse.student.dry_run import dry_run


def check_notebooks(paths: list[Path]) -> bool:
    passed = True
    for path in paths:
        run = dry_run(path)
        print(f"{path}\n")
        for problem in run.problems:
            print(f"{problem}\n")
        for verdict in run.verdicts:
            if verdict.failure:
                print(f"{render.verdict_card(verdict).text}\n")
        print(f"{render.progress_card(run.verdicts).text}\n")
        passed &= run.passed
    return passed
