"""What a command tells its user beside its result."""

import sys


def note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


class InputError(Exception):
    """The user has to change something. The message says what; the exit status is 2."""


class CheckFailed(Exception):
    """A result that scripts should notice. The message is the whole output; the status is 3."""
