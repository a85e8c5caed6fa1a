"""Simulators: a pure model, a view that draws it as HTML, and thin controls."""
