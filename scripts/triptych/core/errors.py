"""The error that users are meant to see."""


class InputError(Exception):
    """A file, folder or database cannot be used. The message is one line: where, then why."""


def describe_error(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
