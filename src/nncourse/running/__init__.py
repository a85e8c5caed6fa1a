"""Run a notebook's code in another process, and bring back plain data."""
