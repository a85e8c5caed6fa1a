"""A diagram of a dense network, with any text on its units and connections."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise, product
from typing import TypeAlias

from matplotlib.axes import Axes
from matplotlib.patches import Circle

from nncourse.palette import GREY, INK, PALE, RED

# Layer 0 is the input. A connection (layer, j, k) runs into unit j of `layer` from unit k before it.
Unit: TypeAlias = tuple[int, int]
Connection: TypeAlias = tuple[int, int, int]

RADIUS = 0.42
LAYER_GAP = 3.0
UNIT_GAP = 1.7


def position(sizes: Sequence[int], layer: int, unit: int) -> tuple[float, float]:
    return layer * LAYER_GAP, ((sizes[layer] - 1) / 2 - unit) * UNIT_GAP


def draw_network(
    axes: Axes,
    sizes: Sequence[int],
    *,
    inside: Mapping[Unit, str] | None = None,
    below: Mapping[Unit, str] | None = None,
    weights: Mapping[Connection, str] | None = None,
    titles: Sequence[str] = (),
    lit: Collection[Unit | Connection] = (),
    lit_colour: str = RED,
) -> None:
    for layer, (before, size) in enumerate(pairwise(sizes), start=1):
        for j, k in product(range(size), range(before)):
            (x0, y0), (x1, y1) = position(sizes, layer - 1, k), position(sizes, layer, j)
            is_lit = (layer, j, k) in lit
            colour = lit_colour if is_lit else GREY
            axes.plot([x0, x1], [y0, y1], color=colour, linewidth=2.6 if is_lit else 1, zorder=1)
            if text := (weights or {}).get((layer, j, k)):
                # Off centre, where crossing connections are still apart.
                spot = x0 + 0.3 * (x1 - x0), y0 + 0.3 * (y1 - y0)
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
                axes.text(*spot, text, ha="center", va="center", bbox=box, fontsize=9)
    for layer, size in enumerate(sizes):
        for unit in range(size):
            x, y = position(sizes, layer, unit)
            edge, width = (lit_colour, 2.6) if (layer, unit) in lit else (INK, 1)
            fill = PALE if layer else "white"
            axes.add_patch(Circle((x, y), RADIUS, fc=fill, ec=edge, linewidth=width, zorder=2))
            axes.text(x, y, (inside or {}).get((layer, unit), ""), ha="center", va="center")
            note = (below or {}).get((layer, unit), "")
            axes.text(x, y - RADIUS - 0.08, note, ha="center", va="top", fontsize=9)
    top = (max(sizes) - 1) / 2 * UNIT_GAP + RADIUS
    for layer, title in enumerate(titles):
        axes.text(layer * LAYER_GAP, top + 0.2, title, ha="center", va="bottom", color=INK)
    axes.set(xlim=(-1, (len(sizes) - 1) * LAYER_GAP + 1), ylim=(-top - 0.6, top + 0.6))
    axes.set_aspect("equal")
    axes.set_axis_off()
