"""Synthetic handwriting: common ways to write each digit, as a few points that a pen curves through."""

import numpy as np
from scipy.interpolate import make_interp_spline

# In a box about 6 wide and 10 tall, with y downwards. A bar lifts the pen or turns a corner.
SHAPES = [
    (0, "3,0 .7,2 0,5.5 1,9 3,10 5.3,8 6,4 5,1 2.7,.2"),
    (0, "4,0 1,1.5 0,5 1.5,9.3 4,10 7.3,8 8,4 6.5,.7 4.6,0"),
    (1, "3,0 3.1,5 3,10"),
    (1, "0,3.5 3.5,0 | 3.5,0 3.5,10"),
    (1, "1,2.2 3,0 | 3,0 3,10 | .5,10 5.5,10"),
    (2, ".5,2.3 1.5,.5 3.5,0 5.2,1.5 4.8,4.3 2.5,7.3 0,10 | 0,10 6.3,9.8"),
    (2, ".7,1.5 3,0 5,2 4,6.5 1.5,10 0,9 1.5,7.7 4,9 6.5,10"),
    (3, ".5,1.2 2.7,0 5,1.5 4.3,3.7 2.2,4.7 | 2.2,4.7 4.8,5.4 5.7,7.7 3.5,9.9 0,9"),
    (3, ".5,0 5.3,0 | 5.3,0 2,4.2 | 2,4.2 5,5 5.6,7.8 3,10 0,9"),
    (4, "4.5,0 0,6.7 | 0,6.7 6.5,6.7 | 4.5,0 4.5,10"),
    (4, "1.5,0 0,5.8 | 0,5.8 6.2,5.6 | 5,1 4.5,10"),
    (4, "3,0 0,6.5 | 0,6.5 6.5,6.5 | 4.2,3.8 4,10"),
    (5, "5.7,0 1,0 | 1,0 .6,4.4 | .6,4.4 3,3.8 5.5,5.7 5.2,8.6 2.7,10 0,9"),
    (5, "6.5,0 1.3,.5 | 1.3,.5 1,4 | 1,4 3.8,4.6 5,7 3.2,9.8 .2,9.6"),
    (6, "4.5,0 1.8,2 .2,5.8 .8,9 3,10 5.4,8.6 5.2,5.9 2.8,5.2 .4,7"),
    (6, "5,.6 3.3,0 1,2 0,6 1,9.3 3.2,10 5.5,8.3 5,5.5 2.6,5 .2,6.8"),
    (7, "0,0 6,0 | 6,0 3.8,5 2.2,10"),
    (7, "0,.3 5.5,0 | 5.5,0 2.3,10 | 1.5,5.2 6.2,5"),
    (8, "5,1.3 3,0 .8,1.6 2,4.2 4.7,6.2 5.3,8.6 3,10 .6,8.7 1.4,6.1 4,3.8 5,1.3"),
    (8, "3,0 1,1.2 1,3.4 3,4.6 5,3.4 5,1.2 3,0 | 3,4.6 .5,6 .5,8.7 3,10 5.5,8.7 5.5,6 3,4.6"),
    (9, "5.3,1.3 3,0 .5,1.5 .6,4 3,4.7 5.3,2.6 | 5.4,1 5.2,5 4.6,10"),
    (9, "5.3,1.5 3,0 .5,1.6 .8,4.2 3.2,4.8 5.4,2.8 | 5.3,1.5 5.6,5.5 4.8,8.8 2.8,10 .6,9"),
]


def strokes_of(shape):
    strokes = []
    for part in shape.split("|"):
        knots = np.array([point.split(",") for point in part.split()], dtype=float)
        curve = make_interp_spline(np.linspace(0, 1, len(knots)), knots, k=min(3, len(knots) - 1))
        strokes.append(curve(np.linspace(0, 1, 3 * len(knots))))
    return strokes


def by_another_hand(strokes, rng):
    """Bent, slanted, widened or narrowed, and then put anywhere at any size."""
    phase, bend = rng.uniform(0, 2 * np.pi, 2), rng.normal(0, 0.25, 2)
    lean = np.array([[rng.uniform(0.75, 1.3), 0], [rng.uniform(-0.35, 0.15), 1]])
    size, corner = rng.uniform(3, 25), rng.uniform(0, 200, 2)
    return [(s + bend * np.sin(s[:, ::-1] / 2 + phase)) @ lean * size + corner for s in strokes]
