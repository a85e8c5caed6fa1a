"""The digit pad: draw a digit, and watch a fitted network read it."""

from typing import Any

import numpy as np

from nncourse.simulators.digit_pad.controls import DigitPad
from nncourse.simulators.digit_pad.view import pictures
from nncourse.simulators.svg import Point


def digit_pad(model: Any) -> None:
    """Show the pad for an MLPClassifier, or a pipeline that ends in one, fitted on `load_digits`."""
    pad = DigitPad(model)
    three = [_arc((105, 70), 38, -150, 90) + _arc((105, 148), 40, -90, 150)]
    pad.show(pictures(three, None, pad.read(three)))


def _arc(centre: Point, radius: float, start: float, end: float) -> list[Point]:
    angles = np.radians(np.linspace(start, end, 24))
    return [(centre[0] + radius * np.cos(a), centre[1] + radius * np.sin(a)) for a in angles]
