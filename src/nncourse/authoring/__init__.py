"""From a master and its answer key to the editions. Instructor side."""
