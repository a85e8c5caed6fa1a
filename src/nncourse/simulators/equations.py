"""Each step of a walkthrough in words: its title, its rule, and the rule with numbers filled in."""

from dataclasses import dataclass
from typing import TypeAlias

from nncourse.models.walkthrough import Example, Step
from nncourse.simulators.markup import factor
from nncourse.simulators.notation import Notation, number, product

# (layer, unit) or (layer, unit, input). The loss is the one unit of a layer after the output.
Place: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Equation:
    symbol: str
    working: str
    value: float
    place: Place


@dataclass(frozen=True)
class Page:
    title: str
    rule: str
    equations: list[Equation]


def page_of(example: Example, step: Step) -> Page:
    return getattr(_Writer(example, step.layer), step.kind)()


class _Writer:
    """A method for each kind of step."""

    def __init__(self, example: Example, layer: int) -> None:
        self.example, self.layer, self.depth = example, layer or example.depth, example.depth
        self.names = Notation(example.network.sizes)
        self.back = example.update.backward.layers[self.layer - 1]
        self.values = example.update.backward.forward.layers[self.layer - 1]
        self.activation = example.network.activations[self.layer - 1].label
        self.units = range(len(self.values.z))
        self.is_squared = example.network.loss == "squared"

    def inputs(self) -> Page:
        given = [
            Equation(self.names.out(0, k), "", x, (0, k)) for k, x in enumerate(self.example.x)
        ]
        return Page("The inputs", "Only the inputs and the parameters are known so far.", given)

    def sums(self) -> Page:
        n, names, layer = self.layer, self.names, self.example.network.layers[self.layer - 1]
        equations = []
        for j in self.units:
            terms = [*map(product, layer.W[j], self.values.inputs), product(layer.b[j])]
            equations.append(Equation(names.pre(n, j), " + ".join(terms), self.values.z[j], (n, j)))
        rule = f"{names.pre(n)} = {names.weight(n)}·{names.out(n - 1)} + {names.bias(n)}"
        return Page(f"Weighted sums in {names.layer_name(n)}", rule, equations)

    def activations(self) -> Page:
        n, names, phi = self.layer, self.names, self.activation.replace("sigmoid", "σ")
        equations = [
            Equation(
                names.out(n, j), f"{phi}({number(self.values.z[j])})", self.values.a[j], (n, j)
            )
            for j in self.units
        ]
        rule = f"{names.out(n)} = {phi}({names.pre(n)})"
        return Page(f"The activation in {names.layer_name(n)}", rule, equations)

    def loss(self) -> Page:
        y_hat, y = number(self.values.a[0]), number(self.example.y)
        if self.is_squared:
            rule, working = "L = (ŷ − y)²", f"({y_hat} − {y})²"
        else:
            rule = "L = −[y ln ŷ + (1 − y) ln(1 − ŷ)]"
            working = f"−ln {y_hat}" if self.example.y else f"−ln(1 − {y_hat})"
        return Page(
            "The loss", rule, [Equation("L", working, self.example.loss, (self.depth + 1, 0))]
        )

    def forward(self) -> Page:
        equations: list[Equation] = []
        for layer in range(1, self.depth + 1):
            writer = _Writer(self.example, layer)
            for pair in zip(writer.sums().equations, writer.activations().equations, strict=True):
                equations += pair
        rule = f"Each unit sums, then applies its activation. Then {self.loss().rule}."
        return Page("The forward pass", rule, equations + self.loss().equations)

    def slope(self) -> Page:
        y_hat, y = number(self.values.a[0]), number(self.example.y)
        if self.is_squared:
            rule, working = "2(ŷ − y)", f"2·({y_hat} − {y})"
        else:
            rule, working = "−y/ŷ + (1 − y)/(1 − ŷ)", f"−{y}/{y_hat} + (1 − {y})/(1 − {y_hat})"
        equation = Equation("∂L/∂ŷ", working, self.back.arriving[0], (self.depth + 1, 0, 0))
        return Page("From the loss to the prediction", f"∂L/∂ŷ = {rule}", [equation])

    def deltas(self) -> Page:
        n, names = self.layer, self.names
        equations = [
            Equation(names.delta(n, j), f"{self._arriving(j)}·{self._slope(j)}", delta, (n, j))
            for j, delta in enumerate(self.back.delta)
        ]
        if n == self.depth:
            arriving = "∂L/∂ŷ"
        elif self.depth == 2:
            arriving = "δ_y·v"
        else:
            arriving = f"({names.weight(n + 1)}<sup>T</sup> {names.delta(n + 1)})"
        slopes = {
            "sigmoid": f"{names.out(n)}(1 − {names.out(n)})",
            "ReLU": f"({names.pre(n)} &gt; 0)",
        }
        slope = slopes.get(self.activation, f"{self.activation}′({names.pre(n)})")
        rule = f"{names.delta(n)} = {arriving}{'·' if self.depth in (2, n) else ' ⊙ '}{slope}"
        if len(self.units) > 1 and self.depth == 2:
            rule += ", unit by unit"
        return Page(f"Back to {names.layer_name(n)}", rule, equations)

    def _arriving(self, unit: int) -> str:
        if self.layer == self.depth:
            return product(self.back.arriving[unit])
        deltas = self.example.update.backward.layers[self.layer].delta
        paths = list(map(product, deltas, self.example.network.layers[self.layer].W[:, unit]))
        return paths[0] if len(paths) == 1 else f"[{' + '.join(paths)}]"

    def _slope(self, unit: int) -> str:
        out = number(self.values.a[unit])
        return (
            f"{out}·(1 − {out})" if self.activation == "sigmoid" else number(self.back.slope[unit])
        )

    def gradients(self) -> Page:
        equations = []
        for symbol, place in self.names.parameters():
            if place[0] != self.layer:
                continue
            delta = self.back.delta[place[1]]
            if len(place) == 3:
                working = product(delta, self.values.inputs[place[2]])
                value = self.back.gradient.W[place[1:]]
            else:
                working, value = self.names.delta(*place), delta
            equations.append(Equation(f"∂L/∂{symbol}", working, value, place))
        rule = "A weight's gradient is its unit's delta times its input. A bias gets the delta."
        return Page(f"Gradients in {self.names.layer_name(self.layer)}", rule, equations)

    def update(self) -> Page:
        update = self.example.update
        numbers = zip(update.before.flat, update.backward.flat, update.after.flat, strict=True)
        equations = [
            Equation(
                symbol, f"{number(old)} − {number(update.rate)}·{factor(number(g))}", new, place
            )
            for (symbol, place), (old, g, new) in zip(self.names.parameters(), numbers, strict=True)
        ]
        change = f"{number(self.example.loss)} → {number(self.example.loss_after)}"
        return Page(
            "The update",
            f"p ← p − η·g, with the new values in green. The loss: {change}.",
            equations,
        )
