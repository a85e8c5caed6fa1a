"""A first course on neural networks."""
