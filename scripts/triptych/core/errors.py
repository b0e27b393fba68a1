"""The error that users are meant to see."""


class InputError(Exception):
    """A file, folder or database cannot be used. The message is one line: where, then why."""
