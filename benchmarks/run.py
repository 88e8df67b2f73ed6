"""The command line behind scripts/benchmark."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import crowded
import galerkin
import migration
import modelling
import multipole
import network
import own_code
import plasma
import reporting
import scoring
import seismic
import tenfold
import tokamak
import training
import wakefield
from harness import ROOT

Benchmark = Callable[[argparse.Namespace], None]
AddCommand = Callable[[Benchmark], argparse.ArgumentParser]

DECKS = {
    "seismic": "benchmarks/decks/seismic.yaml",
    "elastic": "benchmarks/decks/elastic.yaml",
    "pic": "benchmarks/decks/plasma.yaml",
    "stencil": "inputs/idioms_wave25.yaml",
}


def add_numbers(command: argparse.ArgumentParser, **defaults: int | list[int]) -> None:
    for name, default in defaults.items():
        command.add_argument(
            f"--{name}",
            type=int,
            nargs="+" if isinstance(default, list) else None,
            default=default,
            metavar="N",
            help="default: %(default)s",
        )


def add_deck(command: argparse.ArgumentParser, subject: str) -> None:
    """The reference folder has cases of the same size and scheme as the project's own."""
    reference = os.environ.get("RIDGEPOINT_REFERENCE")
    case = "seismic/speed_elastic.yaml" if subject == "elastic" else f"{subject}/speed.yaml"
    command.add_argument(
        "--deck",
        type=Path,
        default=Path(reference, case) if reference else ROOT / DECKS[subject],
        help=f"default: {case} under RIDGEPOINT_REFERENCE, or else {DECKS[subject]}",
    )


def add_seismic(add: AddCommand) -> None:
    for each in (seismic.devito, seismic.ladder, seismic.layers, seismic.scaling, seismic.halos):
        command = add(each)
        add_deck(command, "seismic")
        add_numbers(command, orders=[10, 4], cores=[1, 2], repeats=5)
        if each is seismic.halos:
            command.add_argument("--variant", default="tuned")
    command = add(seismic.elastic)
    add_deck(command, "elastic")
    add_numbers(command, orders=[10, 4], cores=[1, 2], repeats=5)
    command = add(seismic.marmousi)
    command.set_defaults(
        deck=Path(os.environ.get("RIDGEPOINT_REFERENCE", ""), "seismic/marmousi.yaml")
    )
    add_numbers(command, repeats=7)
    command = add(seismic.reading)
    add_numbers(command, ranks=24, repeats=3)
    command.add_argument("--folder", type=Path, help="for the model; by default a temporary one")
    add(seismic.flagship)
    add(seismic.regions)


def add_imaging(add: AddCommand) -> None:
    add_numbers(add(migration.gradient), points=160, steps=1000, states=20, cores=[1, 2], repeats=3)
    add(migration.agreement)
    command = add(migration.inversion)
    command.set_defaults(folder=Path(os.environ.get("RIDGEPOINT_REFERENCE", ""), "seismic/files"))
    command.add_argument("--out", type=Path, help="keeps the runs; by default they are removed")


def add_many_ranks(add: AddCommand) -> None:
    command = add(crowded.busy)
    command.add_argument("--cases", nargs="+", choices=crowded.CASES, default=crowded.CASES)
    add_numbers(command, ranks=192, repeats=2)
    for each, delays in ((network.overlap, [0, 0.2, 0.5, 1]), (network.forecasts, [1, 4])):
        command = add(each)
        command.add_argument("--delays", type=float, nargs="+", default=delays, metavar="MS")
        add_numbers(command, repeats=3)
    command.add_argument("--apps", nargs="+", choices=network.CASES, default=network.CASES)


def add_multipole(add: AddCommand) -> None:
    add_numbers(add(multipole.vlist), orders=[6], repeats=3)
    add(multipole.growth).add_argument("--distribution", default="uniform")
    command = add(multipole.fmm3d)
    add_numbers(command, count=1_000_000, cores=[1], repeats=3)  # its wheel has no threads
    command.add_argument("--distribution", default="uniform")
    command.add_argument("--tolerances", type=float, nargs="+", default=[1e-3, 1e-6])


def add_galerkin(add: AddCommand) -> None:
    for each in (galerkin.dealii, galerkin.elements, galerkin.hanging):
        command = add(each)
        command.add_argument(
            "--degrees", type=int, nargs="+", choices=[4, 7, 11], default=[4, 7, 11]
        )
        add_numbers(command, steps=10, repeats=3)
        if each is galerkin.dealii:
            add_numbers(command, cores=[1, 2])
    command = add(galerkin.local)
    command.add_argument("--end", type=float, default=0.1, help="the simulated time")
    add_numbers(command, repeats=3, cores=[1, 2])
    add_numbers(add(galerkin.adaptation), repeats=3)


def add_plasma(add: AddCommand) -> None:
    command = add(plasma.warpx)
    add_deck(command, "pic")
    command.add_argument("--peer-input", type=Path, help="by default, it is made from the deck")
    add_numbers(command, orders=[1, 2, 3], cores=[1, 2], mixing=200, repeats=3)
    command.add_argument("--mix-peer", action="store_true", help="time WarpX after mixing too")
    command.add_argument("--peer-options", nargs="+", default=[], metavar="KEY=VALUE")
    command.set_defaults(program=os.environ.get("WARPX", "warpx.3d"))
    command = add(plasma.particles)
    add_deck(command, "pic")
    add_numbers(command, orders=[1, 3], steps=20, repeats=3)
    command.add_argument("--deposit", choices=["esirkepov", "direct"], default="esirkepov")
    command.add_argument("--only", choices=["step", "gather", "deposit", "charge"], default="step")
    add_numbers(add(plasma.uneven), orders=[1, 3], steps=20, repeats=3)
    command = add(wakefield.wakefield)
    add_numbers(command, threads=2)
    command.set_defaults(program=os.environ.get("WARPX", "warpx.3d"))
    command = add(plasma.balance)
    add_deck(command, "pic")
    add_numbers(command, ranks=[8, 27], repeats=5)


def add_tokamak(add: AddCommand) -> None:
    command = add(tokamak.electrons)
    command.add_argument("--deck", type=Path, help="default: inputs/xgc_small.yaml")
    add_numbers(command, count=50_000, repeats=3)


def add_modelling(add: AddCommand) -> None:
    add_numbers(add(modelling.likwid), cores=[1, 2], repeats=3)
    accuracy, roofs, stencils = map(add, (modelling.accuracy, modelling.roofs, modelling.stencils))
    for command in (accuracy, roofs, stencils):
        command.add_argument("--machine", type=Path, help="by default, the probe is run first")
    add_numbers(accuracy, repeats=5)
    accuracy.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    accuracy.add_argument("--options", nargs=argparse.REMAINDER, default=[], help="for the miniapp")
    add_numbers(roofs, cores=[1, 2])
    roofs.add_argument("--picture", type=Path, default=Path("roofline.png"))
    add_numbers(stencils, cores=[1, 2], repeats=3)
    command = add(modelling.wave25)
    add_deck(command, "stencil")
    add_numbers(command, cores=[1, 2], repeats=5)
    add(modelling.kerncraft)
    command = add(modelling.traffic)
    add_deck(command, "seismic")
    command.add_argument("--programs", type=Path, default=ROOT / "build-avx2/bin")


def add_suite(add: AddCommand) -> None:
    add(scoring.answers).add_argument("names", nargs="*", metavar="CASE", help="default: all")
    command = add(scoring.score)
    add_numbers(command, repeats=5)
    command.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    command.add_argument("--out", type=Path, help="keeps the results; by default they are removed")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark")
    commands = parser.add_subparsers(required=True)

    def add(benchmark: Benchmark) -> argparse.ArgumentParser:
        command = commands.add_parser(benchmark.__name__, description=benchmark.__doc__)
        command.set_defaults(benchmark=benchmark)
        return command

    add_seismic(add)
    add_imaging(add)
    add_many_ranks(add)
    add_multipole(add)
    add_galerkin(add)
    add_plasma(add)
    add_tokamak(add)
    add_modelling(add)
    add_suite(add)
    add_numbers(add(own_code.profiler), repeats=5)
    add(own_code.polybench).add_argument("--sources", type=Path, help="the folder of PolyBench/C")
    add_numbers(add(reporting.page), ranks=192, repeats=5)
    add_numbers(add(tenfold.tenfold), repeats=3)
    add(training.exercises).add_argument("names", nargs="*", metavar="NAME", help="default: all")
    arguments = parser.parse_args()
    try:
        arguments.benchmark(arguments)
    except subprocess.CalledProcessError as error:
        sys.exit(f"a run failed with status {error.returncode}")


if __name__ == "__main__":
    main()
