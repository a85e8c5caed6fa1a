"""The course's colours: Okabe and Ito's colour-blind-safe set, each with one meaning."""

BLUE = "#0072b2"  # the class labelled +1 or 1; a positive weight
ORANGE = "#e69f00"  # the class labelled -1 or 0; a negative weight
GREEN = "#009e73"  # right; the forward pass
RED = "#d55e00"  # a mistake; gradients and the backward pass
PURPLE = "#cc79a7"
SKY = "#56b4e9"
INK = "#222222"
GREY = "#888888"
PALE = "#f2f2f2"

SERIES = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY)
