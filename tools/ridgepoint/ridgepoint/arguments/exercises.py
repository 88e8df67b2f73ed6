"""The actions of `exercise`, and their options."""

from pathlib import Path

from ridgepoint.arguments.common import (
    Parser,
    count,
    described,
    positive,
)
from ridgepoint.help_text import EXERCISE_HELP


def add_start(start: Parser) -> None:
    start.add_argument(
        "--team",
        help="the team's name on the leaderboard (default: the name of DIR, or of its parent if "
        "DIR is named after the exercise)",
    )
    start.add_argument(
        "--portable",
        action="store_true",
        help="start from a Kokkos kernel, which can run on a GPU (seismic and push)",
    )


def add_check_and_grade(check: Parser, grade: Parser) -> None:
    check.add_argument(
        "--seed",
        type=count,
        default=1,
        metavar="N",
        help="the random seed from which the test cases are drawn (default: %(default)s)",
    )
    grade.add_argument(
        "--rounds",
        type=count,
        metavar="N",
        help="how often to time each kernel, at least 3 (default: 4, and up to 12 while the level "
        "is in doubt)",
    )
    grade.add_argument(
        "--machine",
        type=Path,
        metavar="FILE",
        help="the machine file for the roofline bound (default: measure this host once, and keep "
        "the result)",
    )
    for each in (check, grade):
        each.add_argument(
            "--timeout",
            type=positive,
            default=20,
            metavar="S",
            help="the time limit for each test case in seconds (default: %(default)s)",
        )


def add_exercise(command: Parser) -> None:
    actions = command.add_subparsers(
        dest="action", required=True, title="actions", metavar="ACTION"
    )

    def action(name: str, folder: str = "the work folder") -> Parser:
        text = EXERCISE_HELP[name]
        added = actions.add_parser(name, help=text.summary, **described(text))
        if name == "start":
            added.add_argument("name", metavar="NAME", help="a name from 'exercise list'")
            added.add_argument("folder", type=Path, metavar="DIR", help=folder)
        elif folder:
            folder += " (default: the current folder)"
            added.add_argument(
                "folder", type=Path, nargs="?", default=".", metavar="DIR", help=folder
            )
        return added

    action("list", folder="")
    add_start(action("start", "a new or empty folder, outside Ridgepoint's sources"))
    add_check_and_grade(action("check"), action("grade"))
    hint = action("hint")
    hint.add_argument(
        "step", type=count, nargs="?", metavar="N", help="the number of the hint (default: 1)"
    )
    action("solution")
    board = action("leaderboard", "a folder that contains the teams' work folders")
    board.add_argument(
        "--out",
        type=Path,
        default="leaderboard.html",
        metavar="FILE",
        help="the HTML file to write (default: %(default)s)",
    )
