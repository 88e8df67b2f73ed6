"""Runs on the pretend hosts of scripts/hosts: overlap, and the accuracy of forecasts."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import BUILD, ROOT, TOOL, Record, in_turn, settings, spread

CASES: dict[str, tuple[str, dict[str, object]]] = {
    "iwave_asg": (
        "benchmarks/decks/seismic.yaml",
        {"grid.points": [192, 128, 128], "time.steps": 100, "tiles.steps": 1},
    ),
    "stencil_idioms": (
        "inputs/idioms_wave25.yaml",
        {"grid.points": [256, 128, 128], "time.steps": 160},
    ),
    "dg_octree": ("inputs/dg_plane_wave.yaml", {"mesh.level": 4, "time.steps": 20}),
    "pic_deposit": ("inputs/pic_small.yaml", {"time.steps": 25}),
    "pvfmm_vlist": ("inputs/fmm_uniform.yaml", {"particles.count": 60_000, "evaluations": 6}),
    "xgc_push": ("inputs/xgc_small.yaml", {"particles.count": 16_000, "time.steps": 12}),
}


def on_two_hosts(delay: float, *command: object) -> None:
    hosts = [ROOT / "scripts/hosts", "--hosts=2", f"--delay={delay}", "mpirun", "-n", 2]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run(list(map(str, [*hosts, *command])), env=environment, check=True)


def run(app: str, delay: float, folder: Path, *options: str) -> Record:
    deck, keys = CASES[app]
    program = BUILD / "bin" / app, ROOT / deck, "--quiet", "--overwrite", f"--out={folder}"
    on_two_hosts(delay, *program, *settings(keys), *options)
    record: Record = json.loads((folder / "run.json").read_text())
    return record


def step_seconds(record: Record) -> float:
    loop = next(region for region in record["regions"] if region["kind"] == "loop")
    return float(loop["seconds"]["max"] / record["results"].get("steps", loop["calls"]))


def overlap(arguments: argparse.Namespace) -> None:
    """iwave_asg's step on two hosts, with overlapped and with blocking halos, at each delay."""
    with tempfile.TemporaryDirectory() as folder:
        for delay in arguments.delays:
            runs = {
                halo: partial(run, "iwave_asg", delay, Path(folder), f"--set=parallel.halo={halo}")
                for halo in ("overlapped", "blocking")
            }
            for halo, records in in_turn(runs, arguments.repeats).items():
                steps = [1e3 * step_seconds(record) for record in records]
                lost = [
                    100 - 100 * r["main_loop"]["ideal_seconds"] / r["results"]["loop_seconds"]
                    for r in records
                ]
                print(
                    f"{delay} ms, {halo}: {spread(steps)} ms a step, {spread(lost, 0)} % transfer"
                )


def forecast_of(app: str, sample: Path, machine: Path) -> float:
    deck, keys = CASES[app]
    options = f"--machine={machine}", f"--run={sample}", "--ranks=2", "--ranks-per-node=1", "--json"
    command = [TOOL, "forecast", *options, app, ROOT / deck, *settings(keys)]
    (count,) = json.loads(subprocess.check_output(list(map(str, command))))["counts"]
    return float(count["step_seconds"])


def forecasts(arguments: argparse.Namespace) -> None:
    """Each miniapp's forecast for two hosts and a slow link, over its measured time. The sample is
    a run without the delay, and the network is what machine_probe finds."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        machines = {delay: folder / f"{delay}.json" for delay in arguments.delays}
        for delay, file in machines.items():
            probe = BUILD / "bin/machine_probe", "--seconds=1", "--allow-busy", "--quiet"
            on_two_hosts(delay, *probe, f"--out={file}")
            print(f"{delay} ms: {json.loads(file.read_text())['mpi']}")
        for app in arguments.apps:
            ratios: dict[float, list[float]] = {delay: [] for delay in machines}
            slowdowns: dict[float, list[float]] = {delay: [] for delay in machines}
            for _ in range(arguments.repeats):
                quick = step_seconds(run(app, 0, folder / app))
                for delay, machine in machines.items():
                    measured = step_seconds(run(app, delay, folder / f"{app}_delayed"))
                    ratios[delay].append(forecast_of(app, folder / app, machine) / measured)
                    slowdowns[delay].append(measured / quick)
            for delay, values in ratios.items():
                slowdown = statistics.median(slowdowns[delay])
                print(
                    f"{app}, {delay} ms, {slowdown:.2f} times slower: {spread(values)}", flush=True
                )
