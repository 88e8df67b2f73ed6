"""Runs a command. It is the one place where errors become messages."""

import importlib
import io
import os
import sys

from ridgepoint.arguments import COMMANDS, parser
from ridgepoint.errors import CheckFailed, InputError


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args()
    try:
        module = importlib.import_module(f"ridgepoint.{COMMANDS[arguments.command][0]}")
        print(getattr(module, arguments.command)(arguments), flush=True)
    except CheckFailed as failure:
        print(failure)
        return 3
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `ridgepoint ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return 141
    except InputError as error:
        print(f"ridgepoint: error: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        cure = "install it, or set RIDGEPOINT_PYTHON to a Python that has it"
        cause = f"{sys.executable} cannot find the Python module '{error.name}'"
        print(f"ridgepoint: error: {cause}; {cure}", file=sys.stderr)
        return 1
    except OSError as error:
        cause = f"cannot use '{error.filename}': {error.strerror}" if error.filename else str(error)
        print(f"ridgepoint: error: {cause}", file=sys.stderr)
        return 1
    return 0
