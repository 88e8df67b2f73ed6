"""Runs miniapps, and compares timings on a noisy machine: in turn, repeatedly, as ratios."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ridgepoint.launcher import SHARED_CORES, find_launcher
from ridgepoint.tables import format_count

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
TOOL = BUILD / "bin/ridgepoint"

Record = dict[str, Any]
Figure = TypeVar("Figure")


@dataclass(frozen=True)
class Layout:
    ranks: int = 1
    threads: int = 1
    bound: bool = True

    @property
    def crowded(self) -> bool:
        return self.ranks * self.threads > (os.cpu_count() or 1)

    def __str__(self) -> str:
        return f"{format_count(self.ranks, 'rank')} x {format_count(self.threads, 'thread')}"


def launch(layout: Layout) -> list[str]:
    bound = layout.bound and not layout.crowded
    return find_launcher(BUILD / "bin/machine_probe").place(layout.ranks, layout.threads, bound)


def thread_environment(threads: int) -> dict[str, str]:
    return {**os.environ, "OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "true"}


def run_app(
    app: str, deck: Path, layout: Layout, options: Sequence[str] = (), keep_in: Path | None = None
) -> Record:
    """Runs a miniapp, by default in a scratch folder, and returns its run record."""
    environment = thread_environment(layout.threads)
    if layout.threads == 1:
        del environment["OMP_PROC_BIND"]  # which would put unbound ranks on one core
    if layout.crowded:
        environment |= SHARED_CORES
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep_in or Path(scratch)
        environment["TMPDIR"] = scratch  # or the launchers of runs that start together collide
        command = [str(BUILD / "bin" / app), str(deck), "--quiet", f"--out={folder}", *options]
        subprocess.run(
            launch(layout) + command, env=environment, check=True, stdin=subprocess.DEVNULL
        )
        record: Record = json.loads((folder / "run.json").read_text())
    return record


def fom_of(record: Record) -> float:
    return float(record["fom"]["value"])


def region_of(record: Record, path: str) -> Record:
    return next(region for region in record["regions"] if region["path"] == path)


@contextmanager
def peer_process(
    command: Sequence[object], threads: int
) -> Iterator[tuple[str, Callable[[], float]]]:
    """A peer that first describes itself, and then answers each line with one timing."""
    with subprocess.Popen(
        list(map(str, command)),
        env=thread_environment(threads),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as peer:

        def answer() -> str:
            line = peer.stdout.readline().strip() if peer.stdout else ""
            return line or sys.exit("the peer failed")

        def time_once() -> float:
            print(file=peer.stdin, flush=True)
            return float(answer())

        yield answer(), time_once


def variant_names(app: str) -> list[str]:
    listing = subprocess.check_output([BUILD / "bin" / app, "--list-variants"], text=True)
    return [line.split()[0] for line in listing.splitlines() if not line.startswith("tuned")]


def settings(values: Mapping[str, object]) -> list[str]:
    return [f"--set={key}={value}" for key, value in values.items()]


def in_turn(
    contenders: Mapping[str, Callable[[], Figure]], repeats: int
) -> dict[str, list[Figure]]:
    """Each round runs every contender once, in alternating order."""
    figures: dict[str, list[Figure]] = {name: [] for name in contenders}
    for number in range(repeats):
        for name in list(contenders)[:: -1 if number % 2 else 1]:
            figures[name].append(contenders[name]())
    return figures


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median, with the least and the most."""
    median = statistics.median(values)
    return f"{median:.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def ratio(figures: Sequence[float], baseline: Sequence[float], digits: int = 2) -> str:
    """Of the figures from the same round."""
    return spread([a / b for a, b in zip(figures, baseline, strict=True)], digits)


def print_rates(rates: Mapping[str, Sequence[float]], baseline: str) -> None:
    print(f"  {'':<34}{'Gpoints/s':<26}times {baseline}")
    for name, values in rates.items():
        against = "" if name == baseline else ratio(values, rates[baseline])
        print(f"  {name:<34}{spread([v / 1e9 for v in values], 3):<26}{against}", flush=True)


def print_times(times: dict[str, list[float]], baseline: str) -> None:
    for name, values in times.items():
        against = "" if name == baseline else f"{ratio(times[baseline], values)} times as fast"
        print(f"  {name:<26}{spread(values, 1) + ' ns':<28}{against}", flush=True)
