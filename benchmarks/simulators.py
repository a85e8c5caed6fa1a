"""A simulator's step in the kernel, drawing included, beside one redraw of a matplotlib figure."""

import io
from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from benchmarks.timing import Row, best_of
from nncourse.models.network import Network
from nncourse.models.walkthrough import TWO_TWO_ONE, Example
from nncourse.simulators.backpropagation import Walkthrough
from nncourse.simulators.base import Action, Simulator
from nncourse.simulators.hidden_space import HiddenSpaceSimulator
from nncourse.simulators.perceptron import PerceptronSimulator
from nncourse.simulators.perceptron_view import SIX_POINTS

STEPS = 40


def _matplotlib_redraw() -> None:
    figure = Figure()
    axes = figure.subplots()
    axes.scatter(SIX_POINTS.points[:, 0], SIX_POINTS.points[:, 1], c=SIX_POINTS.labels)
    axes.axline((0, 0), slope=1)
    figure.savefig(io.BytesIO(), format="png")


def _mean_step(simulator: Simulator, action: Action) -> float:
    def steps() -> None:
        for _ in range(STEPS):
            simulator.act(action)

    return best_of(5, steps) / STEPS


def _cases() -> Iterator[tuple[str, Simulator, Action]]:
    rng = np.random.default_rng(0)
    perceptron = PerceptronSimulator("XOR")
    yield "perceptron, one point", perceptron, perceptron.step

    hidden = HiddenSpaceSimulator((rng.uniform(size=(400, 2)), rng.integers(0, 2, 400)))
    hidden.noisy.value = True
    yield "hidden space, 400 points", hidden, partial(hidden.set_parameter, 0, 2.0)

    small = Walkthrough(TWO_TWO_ONE)
    yield "backpropagation, 2-2-1", small, small.next

    network = Network.zeros([2, 3, 2, 1], "relu").with_flat(rng.uniform(-1, 1, 20))
    deep = Walkthrough(Example(network, (3, 2), 1))
    deep.go_to(len(deep.steps) - 1)
    yield "backpropagation, an update of 2-3-2-1", deep, deep.repeat


def measure() -> Iterator[Row]:
    redraw = 1000 * best_of(5, _matplotlib_redraw)
    for name, simulator, action in _cases():
        yield Row(name, 1000 * _mean_step(simulator, action), redraw, "matplotlib redraw", "ms")
