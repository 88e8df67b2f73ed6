"""The benchmarks of dg_octree."""

import argparse
import json
import subprocess
from functools import partial
from pathlib import Path

from harness import (
    BUILD,
    ROOT,
    Layout,
    Record,
    fom_of,
    in_turn,
    launch,
    print_times,
    ratio,
    region_of,
    run_app,
    settings,
    variant_names,
)
from ridgepoint.tables import format_count

APP = "dg_octree"
DECK = ROOT / "inputs/dg_plane_wave.yaml"
LEVEL_OF_DEGREE = {4: 5, 7: 4, 11: 3}  # the three settings of Khawaja et al. (2014)
STRETCH_OF_DEGREE = {4: 1, 7: 2, 11: 5}  # times the steps, so that all take about as long
WARPS = {"Cartesian": 0.0, "curved": 0.03}


def run(degree: int, layout: Layout, steps: int, *options: str) -> Record:
    steps *= STRETCH_OF_DEGREE[degree]
    chosen = settings(
        {"degree": degree, "mesh.level": LEVEL_OF_DEGREE[degree], "time.steps": steps}
    )
    return run_app(APP, DECK, layout, [*chosen, *options])


def nanoseconds(degree: int, layout: Layout, steps: int, *options: str) -> float:
    """For one node and stage."""
    return 1e9 / fom_of(run(degree, layout, steps, *options))


def build_peer(bits: int) -> Path:
    folder = BUILD / f"benchmarks/dealii-{bits}"
    source = Path(__file__).with_name("dealii")
    subprocess.run(
        ["cmake", "-S", source, "-B", folder, f"-DPEER_BITS={bits}"],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    subprocess.run(["cmake", "--build", folder], check=True, stdout=subprocess.DEVNULL)
    return folder / "peer"


def run_peer(peer: Path, record: Record, ranks: int) -> tuple[float, float]:
    """Its nanoseconds and its error, on the problem of `record`."""
    deck, results = record["deck"], record["results"]
    problem = (
        deck["mesh"]["level"],
        deck["degree"],
        deck["mesh"]["warp"],
        results["steps"],
        results["dt"],
    )
    rate, error = subprocess.check_output(
        [*launch(Layout(ranks)), peer, *map(str, problem)]
    ).split()
    return 1e9 / float(rate), float(error)


def peer_nanoseconds(peer: Path, record: Record, ranks: int) -> float:
    return run_peer(peer, record, ranks)[0]


def dealii(arguments: argparse.Namespace) -> None:
    """`tuned` beside deal.II, in time for one node and stage. The faster vector width counts."""
    has_512 = "avx512f" in Path("/proc/cpuinfo").read_text()
    peers = {bits: build_peer(bits) for bits in ([256, 512] if has_512 else [256])}
    for mesh, warp in WARPS.items():
        for degree in arguments.degrees:
            option, most = f"--set=mesh.warp={warp}", max(arguments.cores)
            record = run(degree, Layout(most), arguments.steps, option)
            trials = {bits: run_peer(peer, record, most) for bits, peer in peers.items()}
            bits = min(trials, key=trials.__getitem__)
            print(
                f"{mesh}, degree {degree}: error {record['results']['max_error']:.2e}; "
                f"deal.II, with {bits} bits: {trials[bits][1]:.2e}"
            )
            for cores in arguments.cores:
                name = f"deal.II, {format_count(cores, 'rank')}"
                contenders = {
                    name: partial(peer_nanoseconds, peers[bits], record, cores),
                    "tuned": partial(nanoseconds, degree, Layout(cores), arguments.steps, option),
                }
                print_times(in_turn(contenders, arguments.repeats), name)


def elements(arguments: argparse.Namespace) -> None:
    """Every variant, in time for one node and stage."""
    for degree in arguments.degrees:
        record = run(degree, Layout(), 1)
        flops = next(
            r["flops"] / r["calls"] for r in record["regions"] if r["path"] == "step/stage"
        )
        print(f"degree {degree}: {flops / record['results']['nodes']:.0f} useful flops", flush=True)
        contenders = {
            name: partial(nanoseconds, degree, Layout(), arguments.steps, f"--variant={name}")
            for name in variant_names(APP)
        }
        print_times(in_turn(contenders, arguments.repeats), "reference")


def hanging(arguments: argparse.Namespace) -> None:
    """A mesh with a fifth of its faces hanging, against a uniform one, and the memory of both."""
    for degree in arguments.degrees:
        level = LEVEL_OF_DEGREE[degree]
        # Every other slab of elements across x is refined, but for one row in eight.
        turn = f"pi * {2 ** (level - 1)}"
        formula = f"sin({turn} * x) > 0 && cos({turn} * y / 4 - pi / 8) < cos(pi / 8) ? {level} : 0"
        refine = json.dumps({"level": {"formula": formula}})
        meshes = {
            "uniform": [],
            "hanging": settings({"mesh.level": level - 1, "mesh.refine": refine}),
        }
        contenders = {
            name: partial(run, degree, Layout(), arguments.steps, *options)
            for name, options in meshes.items()
        }
        records = in_turn(contenders, arguments.repeats)
        for name, (record, *_) in records.items():
            results = record["results"]
            print(
                f"degree {degree}, {name}: {results['nodes']} nodes, "
                f"{results['hanging_share']:.0%} of the faces hang, "
                f"{record['memory']['peak_total_bytes'] / results['nodes']:.0f} bytes a node"
            )
        print_times(
            {name: [1e9 / fom_of(r) for r in runs] for name, runs in records.items()},
            "uniform",
        )


def local(arguments: argparse.Namespace) -> None:
    """Local time steps against global ones, on nested cubes of four levels."""
    distance = "max(abs(x - 0.5), abs(y - 0.5), abs(z - 0.5))"
    formula = f"{distance} < 1 / 32 ? 7 : {distance} < 1 / 16 ? 6 : {distance} < 1 / 8 ? 5 : 0"
    mesh = {"mesh.level": 4, "mesh.refine": json.dumps({"level": {"formula": formula}})}
    for cores in arguments.cores:
        contenders = {
            name: partial(
                run_app,
                APP,
                DECK,
                Layout(cores),
                settings(mesh | {"time": json.dumps({"end": arguments.end, "local": is_local})}),
            )
            for name, is_local in (("global", False), ("local", True))
        }
        records = in_turn(contenders, arguments.repeats)
        for name, (record, *_) in records.items():
            results = record["results"]
            print(
                f"{format_count(cores, 'rank')}, {name}: {results['steps']} steps, error "
                f"{results['l2_error']:.4e}, ideal gain {results['ideal_local_gain']:.2f}"
            )
        seconds = {n: [r["results"]["loop_seconds"] for r in runs] for n, runs in records.items()}
        print(f"  local steps are {ratio(seconds['global'], seconds['local'])} times as fast")


def adaptation(arguments: argparse.Namespace) -> None:
    """The time of one adaptation, counted in steps."""
    pulse = "exp(-100 * ((x - 0.5)^2 + (y - 0.5)^2 + (z - 0.5)^2))"
    sound = {
        "problem": "custom",
        "mesh.level": 3,
        "initial": json.dumps({"p": {"formula": pulse}}),
        "adapt": json.dumps({"max_level": 5, "refine_above": 0.01}),
        "time.steps": 100,
    }
    fronts = {"time.steps": 240, "snapshots": json.dumps({"final": False})}
    for deck, changes in ((ROOT / "inputs/dg_fronts.yaml", fronts), (DECK, sound)):
        costs = []
        for _ in range(arguments.repeats):
            record = run_app(APP, deck, Layout(), settings(changes))
            adapt = region_of(record, "step/adapt")
            results = record["results"]
            step = (results["loop_seconds"] - results["mesh_seconds"]) / results["steps"]
            costs.append(f"{results['mesh_seconds'] / adapt['calls'] / step:.1f}")
        print(f"{record['deck']['equation']}: an adaptation costs {', '.join(costs)} steps")
