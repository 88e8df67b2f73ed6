"""The options of profile and idioms."""

import argparse
from pathlib import Path

from ridgepoint.arguments.common import (
    Parser,
    add_json,
    count,
    positive,
)


def size(text: str) -> tuple[str, float]:
    name, _, value = text.rpartition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"expected NAME=NUMBER, but found {text!r}")
    return name, 0 if value == "0" else positive(value)


def rate(text: str) -> int:
    if count(text) > 10000:
        raise argparse.ArgumentTypeError("more than 10000 samples a second would swamp the program")
    return count(text)


def add_profile(command: Parser) -> None:
    add = command.add_argument
    add(
        "--out",
        type=Path,
        default=Path("profile"),
        metavar="DIR",
        help="the folder for profile.json and report.html (default: %(default)s)",
    )
    add("--overwrite", action="store_true", help="replace the profile that DIR already has")
    add(
        "--rate",
        type=rate,
        metavar="HZ",
        help="the samples a second of each thread (default: 499, and on a node of more than 8 "
        "cores 4000 divided by their number, but at least 49)",
    )
    add(
        "words",
        nargs=argparse.REMAINDER,
        metavar="-- COMMAND",
        help="the command to run; without one, the profile of a job that was killed is finished",
    )


def add_idioms(command: Parser) -> None:
    add = command.add_argument
    add(
        "sources",
        type=Path,
        nargs="+",
        metavar="SOURCE",
        help="a C, C++ or Fortran file, or a folder",
    )
    add(
        "--compile-commands",
        "-p",
        type=Path,
        metavar="FILE",
        help="the compile_commands.json with the sources' flags, or its folder (default: the first "
        "in a source's folder or above it, or in the build/ of such a folder)",
    )
    add(
        "-I",
        dest="include",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a folder of headers",
    )
    add(
        "-D",
        dest="define",
        action="append",
        default=[],
        metavar="MACRO[=VALUE]",
        help="define a macro",
    )
    add("--profile", type=Path, metavar="DIR", help="a profile, which gives each loop its time")
    add(
        "--size",
        type=size,
        action="append",
        default=[],
        metavar="NAME=N",
        help="for the models: the value of a name in the loops' bounds, the calls of a function, "
        "or as FILE:LINE=N the iterations of a loop; all on one rank",
    )
    add(
        "--coverage",
        type=Path,
        metavar="DIR",
        help="take the sizes from the counts of a build with GCC's --coverage, which has been run",
    )
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="write the loops here, for the models (default: with --profile, its loops.json)",
    )
    add_json(command)
