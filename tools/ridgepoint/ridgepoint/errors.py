class InputError(Exception):
    """The user has to change something. The message says what; the exit status is 2."""
