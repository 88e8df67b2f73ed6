"""The actions of `suite`, and their options."""

import argparse
from pathlib import Path

from ridgepoint.arguments.common import Parser, add_tolerance, count, described, positive
from ridgepoint.help_text import SUITE_HELP

# Those of suite/cases.py, which is slow to load. The first three fit one node.
SIZES = ["tiny", "small", "node", "medium", "large", "huge"]


def add_choices(command: Parser) -> None:
    """What says how the cases are run."""
    add = command.add_argument
    add(
        "--site",
        type=Path,
        metavar="FILE",
        help="a site file, which says how to start jobs on a cluster (default: this machine)",
    )
    add("--ranks", type=count, metavar="N", help="the MPI ranks (default: what suits the size)")
    add("--threads", type=count, metavar="N", help="the threads of each rank (default: 1)")
    add(
        "--tier",
        choices=["base", "ported", "free"],
        default="base",
        help="the run rules: unchanged source, ported kernels or free optimisation (default: base)",
    )
    add("--variant", default="tuned", metavar="NAME", help="that of every case (default: tuned)")
    add(
        "--tuning",
        type=Path,
        metavar="FILE",
        help="a YAML file with the variant, plug-in, ranks, threads or settings of single cases",
    )
    add("--repeats", type=count, default=3, metavar="N", help="the runs of each case (default: 3)")
    add(
        "--cases",
        type=lambda text: text.split(","),
        metavar="LIST",
        help="run only these cases, separated by commas; a score needs all of them",
    )
    add(
        "--minutes",
        type=count,
        default=60,
        metavar="N",
        help="the time limit of each run, and of the whole job under a scheduler (default: 60)",
    )


def add_wait(command: Parser) -> None:
    command.add_argument(
        "--wait",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="whether to wait for the scheduler, and then collect the result",
    )


def add_run(command: Parser) -> None:
    add = command.add_argument
    add("--size", required=True, choices=SIZES, help="'suite list' explains the sizes")
    add("--out", type=Path, metavar="DIR", help="the output folder (default: runs/suite_SIZE)")
    add("--name", help="the system's name in reports (default: the name of DIR)")
    add_choices(command)
    add("--dry-run", action="store_true", help="only check the cases, and print their memory")


def add_accept(command: Parser) -> None:
    add = command.add_argument
    add("--size", default="node", choices=SIZES[:3], help="that of each node's run (default: node)")
    add("--out", type=Path, required=True, metavar="DIR", help="the output folder")
    nodes = command.add_mutually_exclusive_group()
    nodes.add_argument(
        "--nodes",
        metavar="LIST",
        help="the nodes, separated by commas; under Slurm also as n[1-64] (default: all those of "
        "the Slurm site file's queue)",
    )
    nodes.add_argument("--nodes-file", type=Path, metavar="FILE", help="a node's name on each line")
    add(
        "--tolerance",
        type=positive,
        metavar="PERCENT",
        help="how much longer than on the median node a case may take (default: 10, or what the "
        "folder was given before)",
    )
    add(
        "--at-once",
        type=count,
        default=64,
        metavar="N",
        help="without a scheduler, the nodes that are tested at the same time (default: 64)",
    )
    add_choices(command)
    add_wait(command)
    command.set_defaults(name="", dry_run=False)


def add_suite(command: Parser) -> None:
    actions = command.add_subparsers(
        dest="action", required=True, title="actions", metavar="ACTION"
    )
    action = {
        name: actions.add_parser(name, help=text.summary, **described(text))
        for name, text in SUITE_HELP.items()
    }
    action["list"].add_argument(
        "--size", default="tiny", choices=SIZES, help="the size to describe (default: tiny)"
    )
    add_run(action["plan"])
    add_run(action["run"])
    add_wait(action["run"])
    add_accept(action["accept"])
    for name in ("collect", "check"):
        action[name].add_argument("folder", type=Path, metavar="DIR", help="the result's folder")
    action["check"].add_argument(
        "--machine",
        type=Path,
        metavar="FILE",
        help="a machine file of your own, in place of the roofs that came with the result",
    )
    add = action["report"].add_argument
    add(
        "folders",
        type=Path,
        nargs="+",
        metavar="DIR",
        help="the results; the first is the baseline",
    )
    add(
        "--machine",
        type=Path,
        action="append",
        metavar="FILE",
        help="a machine file of your own; give one for each result, in the same order",
    )
    add(
        "--out",
        type=Path,
        default=Path("suite.html"),
        metavar="FILE",
        help="the .html file to write (default: %(default)s)",
    )
    add = action["compare"].add_argument
    add("before", type=Path, metavar="BEFORE", help="the earlier result or acceptance test")
    add("after", type=Path, metavar="AFTER", help="the later one")
    add_tolerance(action["compare"])
