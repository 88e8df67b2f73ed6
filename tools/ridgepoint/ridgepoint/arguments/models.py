"""The options of roofline, ecm, predict and counters."""

from pathlib import Path

from ridgepoint.arguments.common import (
    Parser,
    add_json,
    add_machine,
    add_miniapp,
    count,
    positive,
)


def add_kernels(command: Parser) -> None:
    add = command.add_argument
    add(
        "kernels",
        type=Path,
        nargs="+",
        metavar="RUN|LOOPS|YAML",
        help="a run's folder, the loops that 'idioms' has found (their file, or their profile's "
        "folder), or a YAML file that describes one loop",
    )
    add_machine(command)
    add_json(command)
    add(
        "--workers",
        type=count,
        metavar="N",
        help="the number of cores of one node to model (default: as in the run or YAML file)",
    )


def add_roofline(command: Parser) -> None:
    add = command.add_argument
    add(
        "runs",
        type=Path,
        nargs="+",
        metavar="RUN|LOOPS",
        help="a run's folder, or the loops that 'idioms' has found; "
        "arrows join the variants of a miniapp in the order given",
    )
    add_machine(command, "that gives the roofs")
    add_json(command)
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
        choices=["compiled", "counts", "mca"],
        default="compiled",
        help="how to estimate the in-core time: 'compiled' from the loop's instructions where they "
        "are at hand, and otherwise like 'counts', from the loads, stores and arithmetic of its "
        "source; or 'mca' from llvm-mca's analysis of the instructions (default: compiled)",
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
        help="the machine file of a second machine or of a GPU, on which to predict the speed-up",
    )
    add(
        "--to-workers",
        type=count,
        metavar="N",
        help="the number of cores to use on the second machine (default: as on the first, "
        "or one GPU)",
    )


def add_counters(command: Parser) -> None:
    add_machine(command, "that gives the clock and the peak flop rate", required=False)
    add_json(command)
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
