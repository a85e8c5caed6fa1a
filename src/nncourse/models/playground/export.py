"""A set-up as code: the call that opens it again, and its counterpart in scikit-learn."""

import json

from nncourse.models.playground.run import Run
from nncourse.models.playground.settings import OWN, Settings

SKLEARN_ACTIVATIONS = {"sigmoid": "logistic"}


def playground_code(run: Run) -> str:
    arguments = [
        f"{name}={json.dumps(value)}"
        for name, value in run.settings.differences(Settings()).items()
    ]
    if run.settings.dataset == OWN:
        arguments[0] = "X, y"
    lines = ["from nncourse.simulators.playground import playground", ""]
    if not run.repeatable:
        lines.append("# A fresh start, without the edits made during training.")
    return "\n".join([*lines, _call("playground", arguments)])


def sklearn_code(run: Run) -> str:
    settings, regression = run.settings, run.learner.regression
    estimator = "MLPRegressor" if regression else "MLPClassifier"
    batch_size = min(settings.batch_size, len(run.problem.train.y))
    # scikit-learn halves a regression's loss, and divides alpha by the size of the batch.
    factor = 2 if regression else 1
    alpha = settings.penalty_rate * batch_size / factor if settings.penalty == "L2" else 0.0
    epochs = run.now.epoch or 200
    activation = SKLEARN_ACTIVATIONS.get(settings.activation, settings.activation)
    arguments = [
        f"hidden_layer_sizes={settings.layers}",
        f'activation="{activation}"',
        'solver="sgd"',
        "momentum=0",
        f"learning_rate_init={factor * settings.learning_rate:.12g}",
        f"batch_size={batch_size}",
        f"alpha={alpha:.12g}",
        f"max_iter={epochs}",
        f"n_iter_no_change={epochs}",
        f"random_state={settings.seed}",
    ]
    own = settings.dataset == OWN
    share, seed = settings.train_share, settings.data_seed
    source = (
        "own_points(X, y)"
        if own
        else f'generate("{settings.dataset}", noise={settings.noise}, seed={seed})'
    )
    helpers = "own_points, split, standardised" if own else "generate, split"
    scaling = ["train, test = standardised(train, by=train), standardised(test, by=train)"]
    lines = [
        f"from sklearn.neural_network import {estimator}",
        "",
        f"from nncourse.models.playground.datasets import feature_columns, {helpers}",
        "",
        f"points = {source}",
        f"train, test = split(points, train_share={share}, seed={seed})",
        *(scaling if own else []),
        f"names = {json.dumps(settings.features)}",
        "",
        *_caveats(run),
        _call(f"model = {estimator}", arguments),
        "model.fit(feature_columns(train.X, names), train.y)",
        "score = model.score(feature_columns(test.X, names), test.y)",
        f'print(f"test {"R²" if regression else "accuracy"}: {{score:.3f}}")',
    ]
    return "\n".join(lines)


def _caveats(run: Run) -> list[str]:
    caveats = ["# scikit-learn draws its own starting weights, and warns when it reaches max_iter."]
    if run.settings.penalty == "L1":
        caveats.append("# It has no L1 penalty, so that is left out.")
    if run.settings.loss == "squared" and not run.learner.regression:
        caveats.append("# Its classifier always uses cross-entropy.")
    return caveats


def _call(function: str, arguments: list[str]) -> str:
    inside = "".join(f"\n    {argument}," for argument in arguments)
    return f"{function}({inside}\n)" if arguments else f"{function}()"
