"""The benchmarks of pic_deposit. Times are for one particle and step."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from harness import (
    ROOT,
    Layout,
    Record,
    fom_of,
    in_turn,
    print_times,
    run_app,
    settings,
    thread_environment,
    variant_names,
)
from ridgepoint.tables import format_count

APP = "pic_deposit"
PEER_STEPS = 6


def run(deck: Path, layout: Layout, keys: dict[str, object], variant: str = "tuned") -> Record:
    return run_app(APP, deck, layout, [*settings(keys), f"--variant={variant}"])


def nanoseconds(
    deck: Path, layout: Layout, keys: dict[str, object], variant: str = "tuned"
) -> float:
    return 1e9 / fom_of(run(deck, layout, keys, variant))


def mixed_nanoseconds(deck: Path, layout: Layout, keys: dict[str, object], steps: int) -> float:
    record = run(deck, layout, keys | {"time.steps": steps + 20})
    return float(1e9 / record["results"]["final_rate"])


def words(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


def peer_input(deck: Record) -> list[str]:
    """A deck of uniform warm species in WarpX's terms: one box, and no filter, as ours has none."""
    keys = {
        "geometry.dims": 3,
        "geometry.prob_lo": "0 0 0",
        "geometry.prob_hi": words(deck["grid"]["size"]),
        "amr.n_cell": words(deck["grid"]["cells"]),
        "amr.max_grid_size": max(deck["grid"]["cells"]),
        "amr.max_level": 0,
        "warpx.cfl": deck["time"]["cfl"],
        "warpx.use_filter": 0,
        "particles.species_names": words(species["name"] for species in deck["species"]),
    }
    keys |= {f"boundary.field_{side}": words(["periodic"] * 3) for side in ("lo", "hi")}
    for species in deck["species"]:
        own = {
            "charge": f"{species['charge']}*q_e",
            "mass": f"{species['mass']}*m_e",
            "profile": "constant",
            "density": species["density"],
            "injection_style": "NRandomPerCell",
            "num_particles_per_cell": species["per_cell"],
            "momentum_distribution_type": "gaussian",
        } | {f"u{axis}_th": species["thermal"] for axis in "xyz"}
        keys |= {f"{species['name']}.{key}": value for key, value in own.items()}
    return [f"{key}={value}" for key, value in keys.items()]


def peer_nanoseconds(
    arguments: argparse.Namespace, ours: Record, threads: int, after: int = 0
) -> float:
    """Its first and last steps do more than the others, and are left out."""
    order, particles = ours["deck"]["scheme"]["shape"], int(ours["results"]["particles"])
    command = [
        arguments.program,
        *([arguments.peer_input.resolve()] if arguments.peer_input else peer_input(ours["deck"])),
        f"algo.particle_shape={order}",
        "algo.current_deposition=esirkepov",
        f"max_step={after + PEER_STEPS}",
        *arguments.peer_options,
    ]
    with tempfile.TemporaryDirectory() as folder:
        log = subprocess.check_output(
            command, cwd=folder, env=thread_environment(threads), text=True
        )
    seconds = [float(text) for text in re.findall(r"This step = (\S+) s", log)]
    return 1e9 * statistics.median(seconds[after + 1 : -1]) / particles


def warpx(arguments: argparse.Namespace) -> None:
    """The whole step of `tuned` beside that of WarpX, at the start and after mixing."""
    deck = arguments.deck
    for order in arguments.orders:
        keys: dict[str, object] = {"scheme.shape": order}
        record = run(deck, Layout(), keys)
        particles = record["results"]["particles"]
        resident = record["memory"]["peak_total_bytes"] / particles
        print(f"order {order}: {particles} particles, {resident:.0f} resident bytes each")
        for cores in arguments.cores:
            peer, threads = f"WarpX, {format_count(cores, 'thread')}", Layout(threads=cores)
            contenders = {
                peer: partial(peer_nanoseconds, arguments, record, cores),
                "tuned": partial(nanoseconds, deck, threads, keys),
            }
            if cores > 1:
                contenders["as ranks"] = partial(nanoseconds, deck, Layout(cores), keys)
            if order == 1:
                single = keys | {"scheme.precision": "single"}
                contenders["single precision"] = partial(nanoseconds, deck, threads, single)
            if steps := arguments.mixing:
                name = f"after {steps} steps"
                contenders[name] = partial(mixed_nanoseconds, deck, threads, keys, steps)
                if arguments.mix_peer:
                    contenders[f"WarpX {name}"] = partial(contenders[peer], steps)
            print_times(in_turn(contenders, arguments.repeats), peer)


def compare_variants(deck: Path, layout: Layout, keys: dict[str, object], repeats: int) -> None:
    names = variant_names(APP)
    contenders = {name: partial(nanoseconds, deck, layout, keys, name) for name in names}
    print_times(in_turn(contenders, repeats), "reference")


def particles(arguments: argparse.Namespace) -> None:
    """Every variant on one core: the whole step, or one kernel by itself."""
    for order in arguments.orders:
        print(f"order {order}, {arguments.deposit}, {arguments.only}", flush=True)
        keys = {
            "scheme.shape": order,
            "scheme.deposit": arguments.deposit,
            "only": arguments.only,
            "time.steps": arguments.steps,
        }
        compare_variants(arguments.deck, Layout(), keys, arguments.repeats)


def uneven(arguments: argparse.Namespace) -> None:
    """Every variant at 2 particles a cell, and in a dense slab on two threads."""
    one_each = [
        {"name": name, "charge": q, "mass": m, "density": 1e25, "per_cell": 1, "thermal": u}
        for name, q, m, u in (("electrons", -1, 1, 0.1), ("protons", 1, 1836.15267, 0.00233))
    ]
    cases: dict[str, tuple[Path, Layout, dict[str, object]]] = {
        "2 a cell": (ROOT / "inputs/pic_thermal.yaml", Layout(), {"species": json.dumps(one_each)}),
        "slab": (ROOT / "inputs/pic_slab.yaml", Layout(threads=2), {}),
    }
    for order in arguments.orders:
        for name, (deck, layout, changes) in cases.items():
            keys = changes | {"scheme.shape": order, "time.steps": arguments.steps}
            record = run(deck, layout, keys)
            resident = record["memory"]["peak_total_bytes"] / record["results"]["particles"]
            print(f"order {order}, {name}, {layout}: {resident:.0f} resident bytes a particle")
            compare_variants(deck, layout, keys, arguments.repeats)


def ball(centre: float, speed: float) -> Record:
    offsets = [f"({axis} - {centre * 8.064e-6})" for axis in "xyz"]
    square = "+".join(f"{each}^2" for each in offsets)
    return {
        "name": "electrons",
        "charge": -1,
        "mass": 1,
        "density": {"formula": f"{square} < 1.7e-6^2 ? 1e23 : 0"},
        "per_cell": 400,
        "thermal": 0.1,
        "momentum": [{"formula": f"{speed} / 1.7e-6 * {each}"} for each in offsets],
    }


def balance(arguments: argparse.Namespace) -> None:
    """Two ranks with and without balance, and the fullest of many ranks."""

    def run_case(layout: Layout, keys: dict[str, object]) -> Record:
        return run(arguments.deck, layout, {"time.steps": 40} | keys)

    def nanoseconds(keys: dict[str, object]) -> float:
        return 1e9 / fom_of(run_case(Layout(2), keys))

    balls = {"off-centre ball": ball(0.25, 0), "expanding ball": ball(0.4, 0.8)}
    cases: dict[str, dict[str, object]] = {"uniform": {}}
    cases |= {name: {"species": json.dumps([each])} for name, each in balls.items()}
    for name, keys in cases.items():
        print(name)
        contenders = {
            "equal cuts": partial(nanoseconds, keys | {"parallel.balance": "false"}),
            "balanced": partial(nanoseconds, keys),
        }
        print_times(in_turn(contenders, arguments.repeats), "equal cuts")
        for ranks in arguments.ranks if keys else []:
            for label, value in (("equal cuts", "false"), ("balanced", "true")):
                results = run_case(Layout(ranks), keys | {"parallel.balance": value})["results"]
                fullest = results["most_particles_on_a_rank"] * ranks / results["particles"]
                print(f"  {ranks} ranks, {label}: the fullest has {fullest:.2f} times the mean")
