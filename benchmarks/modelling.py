"""The benchmarks of the probe, the idioms and the models."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from harness import (
    BUILD,
    ROOT,
    TOOL,
    Layout,
    Record,
    fom_of,
    in_turn,
    peer_process,
    print_rates,
    ratio,
    run_app,
    settings,
    thread_environment,
    variant_names,
)
from ridgepoint.tables import format_count

APP = "stencil_idioms"
INPUTS = ROOT / "inputs"


def tool(command: str, *arguments: str | Path) -> Any:  # noqa: ANN401
    return json.loads(subprocess.check_output([TOOL, command, "--json", *arguments]))


def probe(file: Path, seconds: int, programs: Path = BUILD / "bin") -> Record:
    command: list[str | Path] = [
        programs / "machine_probe",
        "--quiet",
        "--overwrite",
        "--out",
        file,
    ]
    subprocess.run([*command, f"--seconds={seconds}"], check=True)
    machine: Record = json.loads(file.read_text())
    return machine


@contextmanager
def probed(arguments: argparse.Namespace) -> Iterator[tuple[Path, Path]]:
    """A scratch folder, and the machine file that was given or a fresh one."""
    with tempfile.TemporaryDirectory() as scratch:
        machine = arguments.machine or Path(scratch, "machine.json")
        if not arguments.machine:
            probe(machine, 50)
        yield Path(scratch), machine


def likwid_rate(test: str, working_set: int, workers: int, unit: str, repeats: int) -> float:
    """Per nanosecond, in the best of many short samples, as the probe takes it.

    likwid-bench sleeps for a second before its one sample. So runs are started a little apart,
    and each has the machine to itself while it is timed.
    """
    command = ["likwid-bench", "-t", test, "-W", f"N:{working_set * workers}B:{workers}"]
    command += ["-i", str(repeats)]
    huge_pages = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # as the probe has
    samples, apart = (3, 1.5) if working_set > 1 << 26 else (16, 0.06)
    runs = []
    for _ in range(samples):
        runs.append(
            subprocess.Popen(
                command,
                text=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=huge_pages,
            )
        )
        time.sleep(apart)
    return (
        max(float(re.findall(rf"{unit}/s:\s+(\S+)", run.communicate()[0])[0]) for run in runs) / 1e3
    )


def likwid(arguments: argparse.Namespace) -> None:
    """The probe's roofs beside likwid-bench's, each at its best over the rounds."""
    vector = "avx512" if "avx512f" in Path("/proc/cpuinfo").read_text() else "avx"
    flops = {"scalar": "", "simd": f"_{vector}", "fma": f"_{vector}_fma"}
    patterns = {name: f"{name}_{vector}" for name in ("load", "copy", "update")}
    patterns["triad"] = f"stream_{vector}_fma"
    best: dict[str, tuple[float, float]] = {}

    def compare(name: str, ours: float, theirs: partial[float]) -> None:
        before = best.get(name, (0, 0))
        best[name] = max(before[0], ours), max(before[1], theirs())

    for _ in range(arguments.repeats):
        with tempfile.TemporaryDirectory() as scratch:
            machine = probe(Path(scratch, "machine.json"), 20)
        for row in (row for row in machine["compute"] if row["workers"] in arguments.cores):
            for precision, prefix in (("double", "peakflops"), ("single", "peakflops_sp")):
                for mix, suffix in flops.items():
                    repeats = 200 if mix == "scalar" else 2000
                    peer = partial(
                        likwid_rate, prefix + suffix, 16384, row["workers"], "MFlops", repeats
                    )
                    compare(f"{precision} {mix}, {row['workers']}", row[precision][mix], peer)
        for level in machine["levels"]:
            for row in (row for row in level["bandwidth"] if row["workers"] in arguments.cores):
                size, workers = row["working_set"], row["workers"]
                for pattern, test in patterns.items():
                    repeats = max(
                        int(3e6 * row[pattern] / workers / size), 2
                    )  # 3 ms, like a probe's
                    peer = partial(likwid_rate, test, size, workers, "MByte", repeats)
                    compare(f"{level['name']} {pattern}, {workers}", row[pattern], peer)
    print(f"{'roof, workers':<24}{'probe':>8}{'likwid':>8}{'ratio':>8}")
    for name, (ours, theirs) in best.items():
        print(f"{name:<24}{ours:8.1f}{theirs:8.1f}{ours / theirs:8.2f}")


def accuracy(arguments: argparse.Namespace) -> None:
    """ECM and `predict` against every idiom in every level, on one core."""
    with tempfile.TemporaryDirectory() as scratch:
        machine = arguments.machine or Path(scratch, "machine.json")
        sweeps = [Path(scratch, str(number)) for number in range(arguments.repeats)]
        for number, out in enumerate(sweeps):
            if number == len(sweeps) // 2 and not arguments.machine:
                probe(machine, 50, arguments.programs)
            command = [arguments.programs / APP, INPUTS / "idioms_levels.yaml", *arguments.options]
            subprocess.run(
                [*command, "--quiet", "--out", out], env=thread_environment(1), check=True
            )
        ecm, predicted = (tool(name, *sweeps, "--machine", machine) for name in ("ecm", "predict"))
    cases: dict[str, list[tuple[float, float]]] = {}  # the errors of each sweep
    for rate, seconds in zip(ecm, predicted, strict=True):
        name = rate["kernel"].rpartition(": ")[2]
        cases.setdefault(name, []).append((rate["error"], seconds["error"]))
    print("Against the fastest sweep; the spread is by how much that beats the slowest.")
    print(f"{'case':<24}{'ECM rate':>10}{'spread':>8}{'predicted time':>16}")
    for name, errors in cases.items():
        (rate, seconds), (slowest, _) = min(errors), max(errors)
        print(f"{name:<24}{rate:>+10.0%}{(1 + slowest) / (1 + rate) - 1:>8.0%}{seconds:>+16.0%}")
    for name, pick in (("fastest", min), ("median", statistics.median_low)):
        close = sum(abs(pick(errors)[0]) <= 0.15 for errors in cases.values())
        print(f"ECM is within 15 % of the {name} sweep in {close} of {len(cases)} cases")


def roofs(arguments: argparse.Namespace) -> None:
    """Every kernel of every miniapp as a share of its bound, and their roofline."""
    cases: list[tuple[str, str, dict[str, object], list[str]]] = [
        (
            "iwave_asg",
            "seam_small",
            {"time.steps": 12},
            ["reference", "simd", "prefetched", "tuned"],
        ),
        ("pvfmm_vlist", "fmm_uniform", {"particles.count": 300000}, ["tuned"]),
        ("dg_octree", "dg_plane_wave", {"time.steps": 3}, ["reference", "fused", "tuned"]),
        ("pic_deposit", "pic_small", {"time.steps": 20}, ["reference", "tuned"]),
        ("xgc_push", "xgc_small", {"time.steps": 1}, ["reference", "tuned"]),
        (APP, "idioms_wave25", {}, ["reference", "simd", "tuned"]),
    ]
    with probed(arguments) as (scratch, machine):
        folders = []
        for cores in arguments.cores:
            for app, deck, keys, variants in cases:
                for variant in variants:
                    folders.append(scratch / f"{app}_{variant}_{cores}")
                    options = [*settings(keys), f"--variant={variant}"]
                    run_app(
                        app, INPUTS / f"{deck}.yaml", Layout(cores), options, keep_in=folders[-1]
                    )
        picture = ["--machine", machine, "--out", arguments.picture]
        subprocess.run([TOOL, "roofline", *folders, *picture], check=True)


def wave25(arguments: argparse.Namespace) -> None:
    """The 25-point stencil beside Devito, and against the memory roof of a plain sweep."""

    def rate(layout: Layout, *options: str) -> float:
        return fom_of(run_app(APP, arguments.deck, layout, options))

    record = run_app(APP, arguments.deck, Layout())
    problem = ["--points", *record["deck"]["grid"]["points"], "--steps", record["results"]["steps"]]
    for cores in arguments.cores:
        command = [sys.executable, Path(__file__).with_name("devito_wave.py"), *problem]
        with peer_process(command, cores) as (description, time_devito):
            print(f"{format_count(cores, 'core')}; {description}", flush=True)
            contenders = {"Devito": time_devito}
            for layout in dict.fromkeys([Layout(cores, 1), Layout(1, cores)]):
                contenders[f"tuned, {layout}"] = partial(rate, layout)
            print_rates(in_turn(contenders, arguments.repeats), "Devito")


def stencils(arguments: argparse.Namespace) -> None:
    """Every variant of wave25 and jacobi2d, against the memory roof of a plain sweep."""
    jacobi = {
        "kernel": "jacobi2d",
        "precision": "double",
        "grid.points": [6000, 6000],
        "time.steps": 16,
    }
    with probed(arguments) as (_, machine):
        memory = json.loads(machine.read_text())["levels"][-1]["bandwidth"]

    def rate(threads: int, keys: dict[str, object], variant: str) -> float:
        options = [*settings(keys), f"--variant={variant}"]
        record = run_app(APP, INPUTS / "idioms_wave25.yaml", Layout(1, threads), options)
        return fom_of(record)

    # Each moves the lines of one of the probe's patterns: three or two in, and one out.
    cases: list[tuple[str, dict[str, object], str, int]] = [
        ("wave25", {}, "triad", 12),
        ("jacobi2d", dict(jacobi), "copy", 16),
    ]
    for name, keys, pattern, bytes_each in cases:
        for row in (row for row in memory if row["workers"] in arguments.cores):
            threads, roof = row["workers"], 1e9 * row[pattern] / bytes_each
            print(
                f"{name}, {format_count(threads, 'thread')}: the roof is {roof / 1e9:.2f} Gpoints/s"
            )
            contenders = {each: partial(rate, threads, keys, each) for each in variant_names(APP)}
            rates = in_turn(contenders, arguments.repeats)
            print_rates(rates, "reference")
            above = ratio(rates["time_blocked"], [roof] * arguments.repeats)
            print(f"  time_blocked over the roof: {above}")


def traffic(arguments: argparse.Namespace) -> None:
    """The declared bytes of the streaming kernels, against those of a simulated cache."""
    volume: dict[str, object] = {"grid.points": [256, 48, 64]}
    plane: dict[str, object] = {"grid.points": [1024, 1024]}
    seismic = {"grid.points": [128, 48, 96], "boundaries.pml_points": 0, "scheme.order": 4}
    cases: list[tuple[str, Path, dict[str, object], str]] = [
        *(
            (
                APP,
                INPUTS / "idioms_wave25.yaml",
                {"kernel": kernel, "precision": "double"} | grid,
                "simd",
            )
            for kernels, grid in (
                ("stream streams point3 point5 point9 jacobi2d", plane),
                ("point7 point27 heat3d poisson awp wave25", volume),
            )
            for kernel in kernels.split()
        ),
        ("iwave_asg", arguments.deck, dict(seismic), "simd"),
        ("iwave_asg", arguments.deck, dict(seismic), "fused"),
        ("dg_octree", INPUTS / "dg_plane_wave.yaml", {"mesh.level": 4, "degree": 3}, "tuned"),
        ("pic_deposit", INPUTS / "pic_small.yaml", {"parallel.sort_every": 0}, "tuned"),
    ]

    def declared_share(app: str, deck: Path, keys: dict[str, object], variant: str) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            options = ["--simulate", "--steps=1", f"--cache={4 << 20}", f"--out={scratch}"]
            program = arguments.programs / app
            result = tool(
                "counters", *options, program, deck, *settings(keys), f"--variant={variant}"
            )
        return float(result["kernels"]["main loop"]["memory traffic"]["declared over simulated"])

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:  # nothing here is timed
        runs = [pool.submit(declared_share, *case) for case in cases]
        for (app, _, keys, variant), run in zip(cases, runs, strict=True):
            name = keys.get("kernel", app)
            print(f"{name}, {variant}: {run.result():.2f} of the simulated bytes", flush=True)
    print(f"median {statistics.median(run.result() for run in runs):.2f}")


def kerncraft(_: argparse.Namespace) -> None:
    """Layer conditions and their traffic on the papers' Sandy Bridge, beside kerncraft's."""
    subprocess.run([sys.executable, Path(__file__).with_name("kerncraft_peer.py")], check=True)
