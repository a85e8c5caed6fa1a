"""Still figures: one module for each lesson, on the shared parts in `style` and `network`."""
