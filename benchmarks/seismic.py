"""The benchmarks of iwave_asg."""

import argparse
import math
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness import (
    BUILD,
    ROOT,
    Layout,
    Record,
    in_turn,
    print_rates,
    run_app,
    settings,
    thread_environment,
)


def rate_of(deck: Path, layout: Layout, options: Sequence[str]) -> Callable[[], float]:
    return lambda: float(run_app("iwave_asg", deck, layout, options)["fom"]["value"])


@contextmanager
def devito_peer(record: Record, threads: int) -> Iterator[tuple[str, Callable[[], float]]]:
    """Its description, and a function that times it once on the grid of `record`."""
    deck = record["deck"]
    command = [
        *(sys.executable, Path(__file__).with_name("devito_peer.py")),
        *("--points", *deck["grid"]["points"], "--spacing", *deck["grid"]["spacing"]),
        *("--order", deck["scheme"]["order"], "--steps", record["results"]["steps"]),
    ]
    with subprocess.Popen(
        list(map(str, command)),
        env=thread_environment(threads),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as peer:

        def answer() -> str:
            line = peer.stdout.readline().strip() if peer.stdout else ""
            return line or sys.exit("the Devito peer failed")

        def time_once() -> float:
            print(file=peer.stdin, flush=True)
            return float(answer())

        yield answer(), time_once


def devito(arguments: argparse.Namespace) -> None:
    """`tuned` beside Devito, on each number of cores and at each order."""
    for order in arguments.orders:
        options = settings({"scheme.order": order})
        record = run_app("iwave_asg", arguments.deck, Layout(), options)
        for cores in arguments.cores:
            with devito_peer(record, cores) as (description, time_devito):
                print(f"order {order}, {cores} core(s); {description}", flush=True)
                contenders = {"Devito": time_devito}
                for layout in dict.fromkeys([Layout(cores, 1), Layout(1, cores)]):
                    contenders[f"tuned, {layout}"] = rate_of(arguments.deck, layout, options)
                print_rates(in_turn(contenders, arguments.repeats), "Devito")


def ladder(arguments: argparse.Namespace) -> None:
    """Every variant against `reference`."""
    listing = subprocess.check_output([BUILD / "bin/iwave_asg", "--list-variants"], text=True)
    names = [line.split()[0] for line in listing.splitlines() if not line.startswith("tuned")]
    for order in arguments.orders:
        for cores in arguments.cores:
            print(f"order {order}, {Layout(1, cores)}", flush=True)
            options = settings({"scheme.order": order})
            contenders = {
                name: rate_of(arguments.deck, Layout(1, cores), [*options, "--variant", name])
                for name in names
            }
            print_rates(in_turn(contenders, arguments.repeats), "reference")


def flagship(_: argparse.Namespace) -> None:
    """Ten steps of inputs/seam.yaml on 192 ranks and on 2. It needs about 13 GB."""
    agree = True
    # In ten steps the shot has not left its rank. Noise puts every halo to the test.
    for initial in ("zero", "noise"):
        checksums = set()
        for ranks in (192, 2):
            options = settings({"time.steps": 10, "initial": initial})
            record = run_app("iwave_asg", ROOT / "inputs/seam.yaml", Layout(ranks), options)
            results, memory = record["results"], record["memory"]["peak_total_bytes"]
            checksums.add(results["checksum"])
            print(
                f"initial {initial}, {ranks} ranks: checksum {results['checksum']}; resident "
                f"{memory / 1e9:.2f} GB, {memory / results['points']:.1f} B for each of "
                f"{results['points']} points, of which {math.prod(record['deck']['grid']['points'])} "
                "are the model's",
                flush=True,
            )
        agree &= len(checksums) == 1
    if not agree:
        sys.exit("the checksums differ")


def regions(_: argparse.Namespace) -> None:
    """The cost of a region, and what all of them add to inputs/seam_small.yaml on two ranks."""
    cost = float(subprocess.check_output([BUILD / "benchmarks/region_cost"]))
    record = run_app("iwave_asg", ROOT / "inputs/seam_small.yaml", Layout(2))
    calls = sum(region["calls"] for region in record["regions"])
    share = calls * cost / record["results"]["loop_seconds"]
    print(f"a region costs {cost * 1e9:.0f} ns; {calls} of them are {share:.4%} of the time loop")
