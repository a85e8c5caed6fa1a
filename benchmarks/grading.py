"""Whole processes on 200 distinct submissions of each assignment, beside plain nbgrader."""

from collections.abc import Iterator

from benchmarks.classes import our_class, peer_time
from benchmarks.timing import ROOT, Row, command_time
from nncourse.teaching.course import Course

SIZE = 200
PEER_SAMPLE = 20


def measure() -> Iterator[Row]:
    for name in Course.at(ROOT).names:
        with our_class(name, SIZE) as course:
            ours = {
                step: command_time(course.root, "nncourse", step) for step in ("grade", "feedback")
            }
            peer = peer_time(course, name, SIZE, PEER_SAMPLE)
        for step, theirs in zip(ours, peer, strict=True):
            yield Row(f"`{step}` {name}", ours[step], peer[theirs], f"`nbgrader {theirs}`")
