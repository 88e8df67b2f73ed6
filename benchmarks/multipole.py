"""The benchmarks of pvfmm_vlist."""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import (
    ROOT,
    Layout,
    Record,
    fom_of,
    in_turn,
    ratio,
    region_of,
    run_app,
    settings,
    spread,
    thread_environment,
    variant_names,
)
from ridgepoint.tables import format_count

APP = "pvfmm_vlist"
DECK = ROOT / "inputs/fmm_uniform.yaml"


def cloud(distribution: str, count: int, **more: object) -> list[str]:
    particles = json.dumps({"distribution": distribution, "count": count})
    return settings({"particles": particles, **more})


def total_seconds(layout: Layout, options: list[str]) -> float:
    results = run_app(APP, DECK, layout, options)["results"]
    return float(results["setup_seconds"] + results["evaluation_seconds"])


def run_fmm3d(particles: Path, tolerance: float, threads: int) -> tuple[float, float]:
    """Its seconds and its error."""
    peer = Path(__file__).with_name("fmm3d_peer.py")
    command = [sys.executable, str(peer), str(particles), str(tolerance)]
    seconds, error = subprocess.check_output(command, env=thread_environment(threads)).split()
    return float(seconds), float(error)


def beside_fmm3d(arguments: argparse.Namespace, particles: Path, tolerance: float) -> None:
    error = run_fmm3d(particles, tolerance, max(arguments.cores))[1]
    for order in range(4, 13):
        options = cloud(arguments.distribution, arguments.count, order=order, evaluations=1)
        ours = run_app(APP, DECK, Layout(max(arguments.cores)), options)["results"]
        if ours["relative_error"] <= error:
            break
    print(f"FMM3D at {tolerance:g}: error {error:.1e}; order {order}: {ours['relative_error']:.1e}")

    def peer_seconds(threads: int) -> float:
        return run_fmm3d(particles, tolerance, threads)[0]

    for cores in arguments.cores:
        contenders = {
            "FMM3D": partial(peer_seconds, cores),
            "ours": partial(total_seconds, Layout(1, cores), options),
        }
        times = in_turn(contenders, arguments.repeats)
        print(
            f"  {format_count(cores, 'thread')}: {spread(times['FMM3D'])} s against "
            f"{spread(times['ours'])} s, {ratio(times['FMM3D'], times['ours'])} times as fast",
            flush=True,
        )


def fmm3d(arguments: argparse.Namespace) -> None:
    """Set-up and one evaluation beside FMM3D, at the lowest order that is as accurate."""
    with tempfile.TemporaryDirectory() as folder:
        options = cloud(arguments.distribution, arguments.count, order=4)
        run_app(APP, DECK, Layout(), options, keep_in=Path(folder))
        for tolerance in arguments.tolerances:
            beside_fmm3d(arguments, Path(folder, "potential.h5"), tolerance)


def product_rate(record: Record) -> float:
    region = region_of(record, "evaluate/v_list/product")
    return float(region["flops"] / region["seconds"]["max"] / 1e9)


def vlist(arguments: argparse.Namespace) -> None:
    """The V-list of every variant, on the full tree and on the ellipsoid."""
    trees = {
        "full tree": (ROOT / "inputs/fmm_vlist.yaml", []),
        "ellipsoid": (DECK, cloud("ellipsoid", 1_000_000, mode="vlist", max_per_leaf=400)),
    }
    for tree, (deck, options) in trees.items():
        for order in arguments.orders:
            print(f"{tree}, order {order}\n  {'':<14}{'ns a pair':<26}product, Gflop/s", flush=True)
            chosen = [*options, *settings({"order": order, "evaluations": 3})]
            contenders = {
                name: partial(run_app, APP, deck, Layout(), [*chosen, "--variant", name])
                for name in variant_names(APP)
            }
            for name, runs in in_turn(contenders, arguments.repeats).items():
                times = spread([1e9 / fom_of(run) for run in runs], 0)
                print(f"  {name:<14}{times:<26}{spread(list(map(product_rate, runs)), 1)}")


def growth(arguments: argparse.Namespace) -> None:
    """Time and memory for each particle, from a million particles to ten million."""
    print(f"{'particles':>10}{'set-up, us':>12}{'evaluation, us':>16}{'bytes':>8}{'error':>10}")
    for count in (1_000_000, 2_000_000, 4_000_000, 8_000_000, 10_000_000):
        record = run_app(APP, DECK, Layout(), cloud(arguments.distribution, count, order=6))
        results, memory = record["results"], record["memory"]["peak_total_bytes"]
        print(
            f"{count:>10}{results['setup_seconds'] / count * 1e6:>12.2f}"
            f"{results['evaluation_seconds'] / count * 1e6:>16.2f}{memory / count:>8.0f}"
            f"{results['relative_error']:>10.1e}",
            flush=True,
        )
