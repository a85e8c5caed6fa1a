"""One frame of the playground."""

from nncourse.models.playground import presets
from nncourse.models.playground.run import Run
from nncourse.palette import SKY
from nncourse.simulators.markup import column, fixed, notice, paragraph, side_by_side
from nncourse.simulators.playground.look import Look
from nncourse.simulators.playground.network_view import network_picture
from nncourse.simulators.playground.output_view import curves_picture, output_picture
from nncourse.simulators.svg import tag

LEGEND = (
    "Blue is positive or class 1, orange is negative or class 0. Point at a unit to enlarge it."
)
CLICKS = {
    "features": "Click a feature to switch it on or off.",
    "weights": "Click an edge, or the dot of a bias, to edit it.",
}


def frame(run: Run, look: Look) -> str:
    name = presets.followed_by(run)
    remark = notice(presets.PRESETS[name].remark(run), SKY) if name else ""
    return remark + _scores(run) + pictures(run, look) + _legend(look)


def pictures(run: Run, look: Look) -> str:
    return side_by_side(
        column(network_picture(run, look), least_width=350),
        column(output_picture(run, look), curves_picture(run), least_width=200),
    )


def _scores(run: Run) -> str:
    parts = [f"epoch <b>{run.now.epoch}</b>"]
    for name, (loss, accuracy) in zip(["training", "test"], run.scores, strict=True):
        right = "" if accuracy is None else f", accuracy <b>{fixed(accuracy)}</b>"
        parts.append(f"{name} loss <b>{fixed(loss)}</b>{right}")
    return paragraph(
        " · ".join(tag("span", part, style="white-space:nowrap;font-size:13px") for part in parts)
    )


def _legend(look: Look) -> str:
    clicks = [words for control, words in CLICKS.items() if control not in look.locked]
    return paragraph(tag("span", " ".join([LEGEND, *clicks]), style="font-size:12px"))
