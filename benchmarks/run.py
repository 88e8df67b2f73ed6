"""The command line behind scripts/benchmark."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import seismic


def add_comparison_options(parser: argparse.ArgumentParser) -> None:
    reference = os.environ.get("RIDGEPOINT_REFERENCE")
    parser.add_argument(
        "--deck",
        type=Path,
        default=Path(reference, "seismic/speed.yaml") if reference else None,
        required=not reference,
        help="default: seismic/speed.yaml under RIDGEPOINT_REFERENCE",
    )
    parser.add_argument("--orders", type=int, nargs="+", default=[10, 4], metavar="N")
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2], metavar="N")
    parser.add_argument("--repeats", type=int, default=5, metavar="N")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark")
    commands = parser.add_subparsers(required=True)
    comparisons = (seismic.devito, seismic.ladder, seismic.layers, seismic.scaling, seismic.halos)
    for benchmark in (*comparisons, seismic.reading, seismic.flagship, seismic.regions):
        command = commands.add_parser(benchmark.__name__, description=benchmark.__doc__)
        command.set_defaults(benchmark=benchmark)
        if benchmark in comparisons:
            add_comparison_options(command)
    commands.choices["halos"].add_argument("--variant", default="tuned")
    reading = commands.choices["reading"]
    reading.add_argument("--ranks", type=int, default=24, metavar="N")
    reading.add_argument("--repeats", type=int, default=3, metavar="N")
    reading.add_argument(
        "--folder", type=Path, help="where the model goes; by default a temporary one"
    )
    arguments = parser.parse_args()
    try:
        arguments.benchmark(arguments)
    except subprocess.CalledProcessError as error:
        sys.exit(f"a run failed with status {error.returncode}")


if __name__ == "__main__":
    main()
