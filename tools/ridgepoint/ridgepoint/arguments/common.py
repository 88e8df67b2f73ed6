"""The kinds of values, and the options, that several commands have."""

import argparse
import math
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Any

from ridgepoint.help_text import Help

Parser = argparse.ArgumentParser


def positive(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a positive number, but found {text!r}")


def count(text: str) -> int:
    with suppress(ValueError):
        if 0 < int(text) < 2**40:
            return int(text)
    raise argparse.ArgumentTypeError(
        f"expected a whole number from 1 to 2^40 - 1, but found {text!r}"
    )


def number_from_zero(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 on, but found {text!r}")
    return int(text)


def counts(text: str) -> list[int]:
    return [count(word) for word in text.split(",")]


def described(text: Help) -> dict[str, Any]:
    """The keyword arguments that give a parser its description and examples."""
    return {
        "description": textwrap.fill(text.description, 78, break_on_hyphens=False),
        "epilog": "\n  ridgepoint ".join(["examples:", *text.examples]),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }


def add_machine(command: Parser, purpose: str = "to model", required: bool = True) -> None:
    command.add_argument(
        "--machine",
        type=Path,
        required=required,
        metavar="FILE",
        help=f"the machine file (written by machine_probe) {purpose}",
    )


def add_json(command: Parser) -> None:
    command.add_argument("--json", action="store_true", help="print the results as JSON")


def add_tolerance(command: Parser) -> None:
    command.add_argument(
        "--tolerance",
        type=positive,
        default=5,
        metavar="PERCENT",
        help="the largest change in speed that counts as neither better nor worse (default: 5)",
    )


def add_miniapp(command: Parser, choices: str) -> None:
    add = command.add_argument
    add("app", metavar="APP", help=f"{choices}; all that follows is passed to it")
    add("options", nargs=argparse.REMAINDER, metavar="...", help="the miniapp's deck and options")


def add_weak(command: Parser) -> None:
    command.add_argument(
        "--weak",
        action="store_true",
        help="for profiles: the problem grows with the cores (default: it stays the same)",
    )
