"""A control for each setting. The run holds the values, and the controls follow it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets

from nncourse.models.activations import ACTIVATIONS
from nncourse.models.playground.datasets import DATASETS, MOST_OWN
from nncourse.models.playground.run import Run
from nncourse.models.playground.settings import CHOICES, OWN, RANGES
from nncourse.simulators.base import Simulator

RATES = (0.00001, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
MENUS: dict[str, Mapping[str, Any]] = {
    "dataset": {dataset.label: name for name, dataset in DATASETS.items()},
    "activation": {ACTIVATIONS[name].label: name for name in CHOICES["activation"]},
    "loss": {name: name for name in CHOICES["loss"]},
    "learning_rate": {f"{rate:g}": rate for rate in RATES},
    "batch_size": {str(size): size for size in (1, 2, 5, 10, 20, 30, 50, 100)} | {"all": MOST_OWN},
    "penalty": {name: name for name in CHOICES["penalty"]},
    "penalty_rate": {f"{rate:g}": rate for rate in RATES[1:]},
}
SLIDERS = {"noise": "noise", "train_share": "train share"}


class SettingsPanel:
    def __init__(self, simulator: Simulator, run: Run, change: Callable[[str, Any], None]) -> None:
        self.controls: dict[str, widgets.ValueWidget] = {}
        menus = dict(MENUS)
        if run.own is not None:
            menus["dataset"] = {**MENUS["dataset"], "your own": OWN}
        for name, options in menus.items():
            value = getattr(run.settings, name)
            if value not in options.values():
                menus[name] = {**options, str(value): value}
            label = "data" if name == "dataset" else name.replace("_", " ")
            menu = simulator.choice(label, menus[name], value, partial(change, name))
            self.controls[name] = menu
        for name, label in SLIDERS.items():
            value, setter = getattr(run.settings, name), partial(change, name)
            self.controls[name] = simulator.slider(label, value, setter, RANGES[name], 0.05)

    def follow(self, run: Run) -> None:
        settings, regression = run.settings, run.learner.regression
        values = vars(settings) | ({"loss": "squared"} if regression else {})
        for name, control in self.controls.items():
            control.value = values[name]
        self.controls["loss"].disabled = regression
        self.controls["noise"].disabled = settings.dataset == OWN
        self.controls["penalty_rate"].disabled = settings.penalty == "none"
