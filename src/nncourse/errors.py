"""The one error that commands report as a single line."""


class CourseError(Exception):
    """Bad input, with a message that names the cause."""
