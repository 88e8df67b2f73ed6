"""The commands of the tool, and their options."""

import argparse
import math
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Any

from ridgepoint import __version__
from ridgepoint.help_text import COMMAND_HELP, EXERCISE_HELP, TOOL, Help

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
    command.add_argument("--json", action="store_true", help="print the results as JSON")


def add_kernels(command: Parser) -> None:
    add = command.add_argument
    add(
        "kernels",
        type=Path,
        nargs="+",
        metavar="RUN|YAML",
        help="a run's folder, or a YAML file that describes your own loop",
    )
    add_machine(command)
    add(
        "--workers",
        type=count,
        metavar="N",
        help="the number of cores of one node to model (default: as in the run or YAML file)",
    )


def add_miniapp(command: Parser, choices: str) -> None:
    add = command.add_argument
    add("app", metavar="APP", help=f"{choices}; all that follows is passed to it")
    add("options", nargs=argparse.REMAINDER, metavar="...", help="the miniapp's deck and options")


def add_gather(command: Parser) -> None:
    add = command.add_argument
    add("run", type=Path, metavar="DIR", help="a run's folder, or its traces.h5")
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="the .png, .svg or .pdf file to write (default: gather.png beside the traces)",
    )
    add(
        "--component",
        default="pressure",
        choices=("pressure", "vx", "vy", "vz"),
        help="the recorded field to draw (default: %(default)s)",
    )
    add(
        "--gain",
        type=float,
        default=1.5,
        metavar="P",
        help="multiply each sample by its time to the power P, from 0 to 10, so that weak late "
        "arrivals show (default: %(default)s)",
    )


def add_roofline(command: Parser) -> None:
    add = command.add_argument
    add(
        "runs",
        type=Path,
        nargs="+",
        metavar="RUN",
        help="a run's folder; arrows join the variants of a miniapp in the order given",
    )
    add_machine(command, "that gives the roofs")
    add(
        "--out",
        type=Path,
        default=Path("roofline.png"),
        metavar="FILE",
        help="the .png, .svg or .pdf file to write (default: %(default)s)",
    )


def add_ecm(command: Parser) -> None:
    add_kernels(command)
    add = command.add_argument
    add(
        "--core",
        choices=["counts", "mca"],
        default="counts",
        help="how to estimate the in-core time: 'counts' from the loop's loads, stores and "
        "arithmetic, or 'mca' from llvm-mca's analysis of the compiled loop (default: counts)",
    )
    add("--cpu", help="with --core mca, llvm-mca's name for the processor (default: native)")
    add(
        "--clock",
        type=positive,
        metavar="GHZ",
        help="the clock frequency to assume; the machine file must give each level a 'link', as "
        "those in inputs/machines/ do (default: the file's clock)",
    )
    add(
        "--no-overlap",
        action="store_true",
        help="add the transfer times to the in-core time, as if none of them overlapped",
    )
    add(
        "--full",
        action="store_true",
        help="print every cache level even for more than four kernels, instead of a summary",
    )


def add_predict(command: Parser) -> None:
    add_kernels(command)
    add = command.add_argument
    add(
        "--to",
        type=Path,
        metavar="FILE",
        help="the machine file of a second machine, on which to predict the speed-up",
    )
    add(
        "--to-workers",
        type=count,
        metavar="N",
        help="the number of cores to use on the second machine (default: as on the first)",
    )


def add_counters(command: Parser) -> None:
    add_machine(command, "that gives the clock and the peak flop rate", required=False)
    add = command.add_argument
    add(
        "--out",
        type=Path,
        default=Path("counters"),
        metavar="DIR",
        help="a new or empty folder for the runs and counters.json (default: %(default)s)",
    )
    add(
        "--launcher",
        default="",
        metavar="TEXT",
        help="the command that starts the ranks, such as 'mpiexec -n 2' (default: run one rank)",
    )
    add(
        "--ideal-cpi",
        type=positive,
        default=0.25,
        metavar="X",
        help="the cycles per instruction without cache misses, to which the memory-adjusted CPI "
        "adds the cost of the misses (default: %(default)s)",
    )
    add(
        "--simulate",
        action="store_true",
        help="use valgrind's cache simulator even if the processor has counters",
    )
    add(
        "--steps",
        type=count,
        default=4,
        metavar="N",
        help="the fewest time steps that the simulated counts cover (default: %(default)s)",
    )
    add(
        "--cache",
        type=count,
        metavar="BYTES",
        help="the size of the simulated last-level cache, a power of two of at least 65536 "
        "(default: that of this processor)",
    )
    add_miniapp(command, "the name or path of a miniapp")


def add_study(command: Parser) -> None:
    add = command.add_argument
    add(
        "action",
        choices=["plan", "run", "status", "collect"],
        help="'plan' checks the points and writes their job scripts; 'run' also starts them; "
        "'status' shows the state of each; 'collect' writes results.csv and report.html",
    )
    add(
        "study",
        type=Path,
        metavar="STUDY",
        help="the study's YAML file; status and collect also accept its output folder",
    )
    add(
        "--site",
        type=Path,
        metavar="FILE",
        help="a site file, which says how to start jobs on a cluster (default: run the points on "
        "this machine, one after another)",
    )
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="the output folder (default: runs/NAME for the study file NAME.yaml)",
    )
    add(
        "--wait",
        action="store_true",
        help="with run, wait until the scheduler has finished the jobs, and then collect",
    )


def add_report(command: Parser) -> None:
    add = command.add_argument
    add(
        "runs",
        type=Path,
        nargs="+",
        metavar="DIR",
        help="a run's folder, a folder of runs, or a study's output folder",
    )
    add(
        "--out",
        type=Path,
        default=Path("report.html"),
        metavar="FILE",
        help="the .html file to write (default: %(default)s)",
    )
    add(
        "--machine",
        type=Path,
        metavar="FILE",
        help="a machine file (written by machine_probe), which adds rooflines to the report",
    )


def add_compare(command: Parser) -> None:
    add = command.add_argument
    add("a", type=Path, metavar="A", help="the baseline: a run, a folder of runs, or a study")
    add("b", type=Path, metavar="B", help="the run, folder of runs or study to compare with A")
    add(
        "--tolerance",
        type=positive,
        default=5,
        metavar="PERCENT",
        help="the largest change in speed that counts as neither better nor worse (default: 5)",
    )
    add(
        "--noise",
        type=positive,
        default=3,
        metavar="PERCENT",
        help="the run-to-run standard deviation to assume if A and B are single runs (default: 3)",
    )
    add("--json", action="store_true", help="print the results as JSON")


def add_forecast(command: Parser) -> None:
    add_machine(command, "that gives the network's latency and bandwidth")
    add = command.add_argument
    add(
        "--run",
        type=Path,
        required=True,
        metavar="DIR",
        help="a sample run of the same miniapp and scheme, which gives the variant and the time "
        "per unit of work",
    )
    add(
        "--ranks",
        type=counts,
        default="1,8,64,512,4096,32768,100000",
        help="the rank counts to forecast, separated by commas (default: %(default)s)",
    )
    add(
        "--weak",
        action="store_true",
        help="weak scaling: the deck describes one rank's share, and the problem grows with the "
        "ranks (default: strong scaling of the deck as it is)",
    )
    add(
        "--latency-us",
        type=positive,
        metavar="X",
        help="the latency of a message in microseconds (default: from the machine file)",
    )
    add(
        "--bandwidth-gbs",
        type=positive,
        metavar="X",
        help="the network bandwidth of a node in GB/s (default: from the machine file)",
    )
    add(
        "--ranks-per-node",
        type=count,
        metavar="N",
        help="the ranks that share that bandwidth (default: from the machine file's cores)",
    )
    add(
        "--eager-kb",
        type=positive,
        default=64,
        metavar="X",
        help="the most that MPI sends without a handshake, in KiB (default: %(default)s)",
    )
    add_miniapp(command, "a miniapp")


def add_export(command: Parser) -> None:
    add = command.add_argument
    add("run", type=Path, metavar="DIR", help="a run's folder")
    add("--out", type=Path, metavar="FILE", help="the file to write (default: DIR/regions.json)")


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
    start = action("start", "a new or empty folder, outside Ridgepoint's sources")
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
    check = action("check")
    check.add_argument(
        "--seed",
        type=count,
        default=1,
        metavar="N",
        help="the random seed from which the test cases are drawn (default: %(default)s)",
    )
    grade = action("grade")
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


def add_selftest(command: Parser) -> None:
    command.add_argument(
        "--ranks",
        type=count,
        default=2,
        choices=range(1, 5),
        metavar="N",
        help="the number of ranks to compare with one, up to 4 (default: %(default)s)",
    )
    command.add_argument(
        "--timeout",
        type=positive,
        default=120,
        metavar="S",
        help="the time limit for each run in seconds (default: %(default)s)",
    )


# Each command is a function of the same name, in a module that is loaded only when it is needed.
COMMANDS = {
    "study": ("studies.command", add_study),
    "report": ("reports.command", add_report),
    "compare": ("reports.compare", add_compare),
    "forecast": ("studies.forecast", add_forecast),
    "export": ("reports.export", add_export),
    "roofline": ("models.roofline", add_roofline),
    "ecm": ("models.commands", add_ecm),
    "predict": ("models.commands", add_predict),
    "counters": ("counting.counters", add_counters),
    "exercise": ("exercises.command", add_exercise),
    "gather": ("gather", add_gather),
    "selftest": ("selftest", add_selftest),
}


def parser() -> Parser:
    top = Parser(prog="ridgepoint", **described(TOOL))
    top.add_argument("--version", action="version", version=f"ridgepoint {__version__}")
    commands = top.add_subparsers(
        dest="command", required=True, title="commands", metavar="COMMAND"
    )
    for name, (_, add_arguments) in COMMANDS.items():
        text = COMMAND_HELP[name]
        add_arguments(commands.add_parser(name, help=text.summary, **described(text)))
    return top
