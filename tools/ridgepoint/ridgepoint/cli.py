"""The command line, and the one place where errors become messages."""

import argparse
import importlib
import io
import math
import sys
from pathlib import Path

from ridgepoint import __version__
from ridgepoint.errors import CheckFailed, InputError

Parser = argparse.ArgumentParser


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError
    return float(text)


def count(text: str) -> int:
    if not 0 < int(text) < 2**40:
        raise ValueError
    return int(text)


def add_machine(command: Parser, required: bool = True) -> None:
    command.add_argument(
        "--machine", type=Path, required=required, metavar="FILE", help="from machine_probe"
    )
    command.add_argument("--json", action="store_true", help="print the results as JSON")


def add_kernels(command: Parser) -> None:
    command.add_argument(
        "kernels", type=Path, nargs="+", metavar="RUN|YAML", help="a run's folder, or your own loop"
    )
    add_machine(command)
    command.add_argument("--workers", type=count, metavar="N", help="default: those of the run")


def add_gather(command: Parser) -> None:
    command.add_argument("run", type=Path, metavar="DIR", help="a run's folder, or a traces file")
    command.add_argument("--out", type=Path, metavar="FILE", help="default: gather.png beside it")
    command.add_argument("--component", default="pressure", choices=("pressure", "vx", "vy", "vz"))
    command.add_argument(
        "--gain", type=float, default=1.5, metavar="P", help="multiply by t^P (default: 1.5)"
    )


def add_roofline(command: Parser) -> None:
    command.add_argument("runs", type=Path, nargs="+", metavar="RUN", help="in a ladder's order")
    add_machine(command)
    command.add_argument(
        "--out",
        type=Path,
        default=Path("roofline.png"),
        metavar="FILE",
        help="default: %(default)s",
    )


def add_ecm(command: Parser) -> None:
    add_kernels(command)
    command.add_argument(
        "--core", choices=["counts", "mca"], default="counts", help="where in-core times come from"
    )
    command.add_argument("--cpu", help="llvm-mca's name for the processor (default: native)")
    command.add_argument("--clock", type=positive, metavar="GHZ", help="instead of the file's")
    command.add_argument("--no-overlap", action="store_true", help="add up all the times")
    command.add_argument("--full", action="store_true", help="every level, even for many kernels")


def add_predict(command: Parser) -> None:
    add_kernels(command)
    command.add_argument("--to", type=Path, metavar="FILE", help="a second machine, for speed-ups")
    command.add_argument("--to-workers", type=count, metavar="N", help="default: as on the first")


def add_counters(command: Parser) -> None:
    add_machine(command, required=False)
    add = command.add_argument
    add("--out", type=Path, default=Path("counters"), metavar="DIR", help="default: %(default)s")
    add("--launcher", default="", metavar="TEXT", help="such as 'mpirun -n 2'")
    add("--ideal-cpi", type=positive, default=0.25, metavar="X", help="default: %(default)s")
    add("--simulate", action="store_true", help="use valgrind even where there are counters")
    add("--steps", type=count, default=4, metavar="N", help="to simulate (default: %(default)s)")
    add("--cache", type=count, metavar="BYTES", help="the simulated last level (default: this one)")
    add("app", metavar="APP", help="a miniapp; its deck and options follow")
    add("options", nargs=argparse.REMAINDER, metavar="...")


def add_study(command: Parser) -> None:
    add = command.add_argument
    add("action", choices=["plan", "run", "status", "collect"])
    add(
        "study",
        type=Path,
        metavar="STUDY",
        help="its YAML file; for status and collect, or its folder",
    )
    add("--site", type=Path, metavar="FILE", help="default: this machine, with mpirun")
    add("--out", type=Path, metavar="DIR", help="default: runs/ and the file's name")
    add("--wait", action="store_true", help="wait for the scheduler's jobs, and collect")


def add_report(command: Parser) -> None:
    add = command.add_argument
    add("runs", type=Path, nargs="+", metavar="DIR", help="a run, a folder of runs, or a study")
    add(
        "--out", type=Path, default=Path("report.html"), metavar="FILE", help="default: %(default)s"
    )
    add("--machine", type=Path, metavar="FILE", help="from machine_probe, for rooflines")


def add_compare(command: Parser) -> None:
    add = command.add_argument
    add("a", type=Path, metavar="A", help="the baseline: a run, a folder of runs, or a study")
    add("b", type=Path, metavar="B")
    add("--tolerance", type=positive, default=5, metavar="PERCENT", help="to let pass (default: 5)")
    add("--noise", type=positive, default=3, metavar="PERCENT", help="of single runs (default: 3)")
    add("--json", action="store_true", help="print the results as JSON")


def counts(text: str) -> list[int]:
    return [count(word) for word in text.split(",")]


def add_forecast(command: Parser) -> None:
    add_machine(command)
    add = command.add_argument
    add(
        "--run",
        type=Path,
        required=True,
        metavar="DIR",
        help="of the same scheme, for the cost of work",
    )
    add("--ranks", type=counts, default="1,8,64,512,4096,32768,100000", help="default: %(default)s")
    add("--weak", action="store_true", help="the deck is one rank's share")
    add("--latency-us", type=positive, metavar="X", help="instead of the machine file's")
    add(
        "--bandwidth-gbs",
        type=positive,
        metavar="X",
        help="for each rank, instead of the machine file's",
    )
    add("app", metavar="APP", help="a miniapp; its deck and options follow")
    add("options", nargs=argparse.REMAINDER, metavar="...")


def add_export(command: Parser) -> None:
    command.add_argument("run", type=Path, metavar="DIR")
    command.add_argument("--out", type=Path, metavar="FILE", help="default: regions.json in DIR")


def add_exercise(command: Parser) -> None:
    actions = command.add_subparsers(dest="action", required=True)

    def action(name: str, summary: str, folder: str = "the work folder") -> Parser:
        added = actions.add_parser(name, help=summary, description=summary)
        if name == "start":
            added.add_argument("name", metavar="NAME", help="from the list")
            added.add_argument("folder", type=Path, metavar="DIR", help=folder)
        elif folder:
            text = f"{folder} (default: this one)"
            added.add_argument(
                "folder", type=Path, nargs="?", default=".", metavar="DIR", help=text
            )
        return added

    action("list", "list the exercises, from the easiest", folder="")
    start = action("start", "make a work folder", "a new folder, outside the checkout")
    start.add_argument("--team", help="for the leaderboard (default: from the folder's path)")
    check = action("check", "say whether the kernel is right")
    check.add_argument("--seed", type=count, default=1, metavar="N", help="of the cases")
    grade = action("grade", "check on fresh cases, time, and award a level")
    grade.add_argument("--rounds", type=count, metavar="N", help="default: 4 to 12, as needed")
    grade.add_argument("--machine", type=Path, metavar="FILE", help="default: probe this host once")
    for each in (check, grade):
        each.add_argument(
            "--timeout", type=positive, default=20, metavar="S", help="for a case (default: 20)"
        )
    hint = action("hint", "print a hint")
    hint.add_argument("step", type=count, nargs="?", metavar="N", help="default: 1")
    action("solution", "explain the worked solution")
    board = action("leaderboard", "write one page of grades", "a folder with work folders in it")
    board.add_argument(
        "--out", type=Path, default="leaderboard.html", metavar="FILE", help="default: %(default)s"
    )


# Each command is a function of the same name, in a module that is loaded only when it is needed.
COMMANDS = {
    "study": ("studies.command", add_study, "plan, run and collect a scaling study"),
    "report": ("reports.command", add_report, "write one page on a run, a ladder or a study"),
    "compare": ("reports.compare", add_compare, "judge runs against a baseline"),
    "forecast": ("studies.forecast", add_forecast, "model a step on up to 100,000 ranks"),
    "export": ("reports.export", add_export, "write a run's regions for Hatchet"),
    "roofline": ("models.roofline", add_roofline, "draw runs' kernels under a machine's roofs"),
    "ecm": ("models.commands", add_ecm, "model loops in each cache level"),
    "predict": ("models.commands", add_predict, "model kernels' times, here or elsewhere"),
    "counters": ("counting.counters", add_counters, "count or simulate a miniapp's events"),
    "exercise": ("exercises.command", add_exercise, "take and grade optimisation exercises"),
    "gather": ("gather", add_gather, "draw the shot gather of an iwave_asg run"),
}


def parser() -> Parser:
    top = Parser(prog="ridgepoint", description="Studies, reports and models of miniapp runs.")
    top.add_argument("--version", action="version", version=f"ridgepoint {__version__}")
    commands = top.add_subparsers(dest="command", required=True)
    for name, (_, add_arguments, summary) in COMMANDS.items():
        add_arguments(commands.add_parser(name, help=summary, description=summary))
    return top


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parser().parse_args()
    try:
        module = importlib.import_module(f"ridgepoint.{COMMANDS[arguments.command][0]}")
        print(getattr(module, arguments.command)(arguments))
    except CheckFailed as failure:
        print(failure)
        return 3
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        print(f"ridgepoint: error: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        cure = "install it, or set RIDGEPOINT_PYTHON to a Python that has it"
        print(f"ridgepoint: error: {sys.executable} lacks {error.name}; {cure}", file=sys.stderr)
        return 1
    except OSError as error:
        cause = f"cannot use '{error.filename}': {error.strerror}" if error.filename else error
        print(f"ridgepoint: error: {cause}", file=sys.stderr)
        return 1
    return 0
