"""A step of the playground and of the digit pad in the kernel, and frames a second in a browser."""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import ROOT, Row, best_of
from nncourse.models.playground.datasets import FEATURES
from nncourse.models.playground.run import Run
from nncourse.models.playground.settings import Settings
from nncourse.simulators.digit_pad.controls import DigitPad
from nncourse.simulators.playground.controls import Playground

SETUPS: dict[str, dict[str, Any]] = {
    "default size": {},
    "6 layers of 8, 7 features": {"layers": [8] * 6, "features": list(FEATURES)},
}
# Counts the animation frames in which the page showed a new epoch.
COUNT_FRAMES = """screen => new Promise(resolve => {
    const start = performance.now(), epochs = new Set();
    function look(now) {
        epochs.add(screen.querySelector("b").textContent);
        if (now - start < 5000) requestAnimationFrame(look);
        else resolve(1000 * (epochs.size - 1) / (now - start));
    }
    requestAnimationFrame(look);
})"""


def measure() -> Iterator[Row]:
    for name, settings in SETUPS.items():
        simulator = Playground(Run.start(Settings().but(**settings)))
        yield _median(f"Playground, {name}: an epoch and its frame", simulator.act, simulator.step)
    model = make_pipeline(StandardScaler(), MLPClassifier((256,), random_state=42))
    pad = DigitPad(model.fit(*load_digits(return_X_y=True)))
    pad.strokes = [[(40, 30), (170, 30), (90, 190)]]
    yield _median("Digit pad: a reading and its frame", pad.act)
    yield from _in_browser()


def _median(what: str, act: Callable[..., None], *actions: object) -> Row:
    times = [best_of(1, lambda: act(*actions)) for _ in range(300)]
    return Row(f"{what} (median)", 1000 * statistics.median(times), unit="ms")


def _in_browser() -> Iterator[Row]:
    sys.path.append(str(ROOT / "tests"))
    lab = import_module("lab")
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.jupyterlab(folder) as address,
        lab.browser_page() as page,
    ):
        bench = lab.Workbench(page, address, Path(folder))
        for name, settings in SETUPS.items():
            shown = bench.simulate(
                f"from nncourse.simulators.playground import playground\nplayground(**{settings})"
            )
            shown.press("Play")
            rate = shown.screen.evaluate(COUNT_FRAMES)
            yield Row(f"Playground, {name}: in Chromium", rate, unit="frames/s")
