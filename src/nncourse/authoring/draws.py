"""Turn an answer key into suites: draw inputs, and record what each implementation makes of them."""

import zlib
from dataclasses import replace

import numpy as np

from nncourse.authoring.assignment import Assignment
from nncourse.authoring.key import Exercise, Function, Rng
from nncourse.checks.judge import judge, summarise
from nncourse.checks.observe import observe
from nncourse.checks.plain import pack
from nncourse.checks.suite import KnownMistake, Observation, Outcome, Probe, Suite
from nncourse.errors import CourseError

PUBLIC_SEED = 0
MAX_DRAWS = 40
NO_INPUTS = "the answer"


def draw_suites(assignment: Assignment, seed: int = PUBLIC_SEED) -> list[Suite]:
    return [draw_suite(assignment, name, seed) for name in assignment.exercises]


def draw_suite(assignment: Assignment, name: str, seed: int = PUBLIC_SEED) -> Suite:
    """The first draw on which every known mistake fails, and is told apart from the others."""
    # A stream for each exercise, so that editing one leaves the others' inputs alone.
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    exercise = assignment.key.exercises[name]
    for _ in range(MAX_DRAWS):
        suite = _with_reference(assignment, exercise, rng)
        seen = [observe_function(suite, mistake.function) for mistake in exercise.mistakes]
        known = [
            KnownMistake(m.function.__name__, m.message, _recorded(suite, observed), m.error)
            for m, observed in zip(exercise.mistakes, seen, strict=True)
        ]
        suite = replace(suite, mistakes=known)
        flaws = (_flaw(suite, *pair) for pair in zip(known, seen, strict=True))
        if not (flaw := next(filter(None, flaws), None)):
            return suite
    raise CourseError(f"{assignment.name}: in {MAX_DRAWS} draws for `{name}`, {flaw}.")


def observe_function(suite: Suite, function: Function) -> Observation:
    return observe(suite.probe, {suite.name: function})


def _with_reference(assignment: Assignment, exercise: Exercise, rng: Rng) -> Suite:
    name = exercise.name
    cases = [(label, pack(case)) for label, draw in exercise.groups.items() for case in draw(rng)]
    groups, inputs = zip(*cases or [(NO_INPUTS, {})], strict=True)
    suite = Suite(
        probe=Probe(name, list(inputs), exercise.observer_source, exercise.keeps_inputs),
        groups=list(groups),
        expected=[],
        mistakes=[],
        points=assignment.points(name),
        section=assignment.section(name),
        hints=list(exercise.hints),
        returns=list(exercise.returns),
        judge=exercise.judge_source,
        secret=exercise.secret,
        rtol=exercise.rtol,
        atol=exercise.atol,
    )
    outcomes = summarise(suite, observe_function(suite, assignment.namespace[name]).outcomes or [])
    for outcome in outcomes:
        if outcome.error or outcome.changed:
            cause = outcome.error or f"it changes {outcome.changed[0]}"
            raise CourseError(f"{assignment.name}: cell {name} fails its own check: {cause}")
    return replace(suite, expected=[outcome.value for outcome in outcomes])


def _recorded(suite: Suite, seen: Observation) -> list[Outcome]:
    """Only the behaviour. An error's text could quote code, and varies with library versions."""
    return [
        Outcome(error="raises")
        if outcome.error
        else Outcome(outcome.value, changed=outcome.changed)
        for outcome in summarise(suite, seen.outcomes or [])
    ]


def _flaw(suite: Suite, known: KnownMistake, seen: Observation) -> str | None:
    verdict = judge(suite, seen)
    if verdict.passed:
        return f"the mistake {known.id} passes"
    if verdict.mistake != known.id:
        return f"the mistake {known.id} is taken for {verdict.mistake or 'no known one'}"
    mended = [
        Outcome(expected) if outcome.error else outcome
        for outcome, expected in zip(known.outcomes, suite.expected, strict=True)
    ]
    summaries = replace(suite, judge=None, secret=False)
    if not known.error and judge(summaries, Observation(mended)).passed:
        return f"the mistake {known.id} only raises, as many others would; give it error=PATTERN"
    return None
