"""The options of the commands that make runs, and that report on them."""

from pathlib import Path

from ridgepoint.arguments.common import (
    Parser,
    add_json,
    add_machine,
    add_miniapp,
    add_tolerance,
    add_weak,
    count,
    counts,
    number_from_zero,
    positive,
)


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
        help="a run's folder, a folder of runs, a study's output folder, or a profile's folder",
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
    add(
        "--to",
        type=Path,
        metavar="FILE",
        help="for a profile: a second machine or a GPU, to predict the program's time on",
    )
    for part in ("rank", "thread"):
        add(
            f"--{part}",
            type=number_from_zero,
            metavar="N",
            help=f"for a profile: show only this {part}",
        )
    add_weak(command)


def add_compare(command: Parser) -> None:
    add = command.add_argument
    add(
        "a",
        type=Path,
        metavar="A",
        help="the baseline: a run, a folder of runs, a study or a profile",
    )
    add(
        "b",
        type=Path,
        metavar="B",
        help="the run, folder of runs, study or profile to compare with A",
    )
    add_tolerance(command)
    add(
        "--noise",
        type=positive,
        default=3,
        metavar="PERCENT",
        help="the run-to-run standard deviation to assume if A and B are single runs (default: 3)",
    )
    add_weak(command)
    add_json(command)


def add_forecast(command: Parser) -> None:
    add_machine(command, "that gives the network's latency and bandwidth")
    add_json(command)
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
