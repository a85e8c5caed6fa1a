"""The course directory and its nbgrader settings. Instructor side."""
