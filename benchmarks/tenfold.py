"""How time and memory grow with the problem, for every miniapp."""

import argparse
import statistics
from functools import partial

from harness import ROOT, Layout, Record, in_turn, run_app, settings, spread

CASES: dict[str, tuple[str, dict[str, object]]] = {
    "iwave_asg": ("seam_small", {"time.steps": 20, "boundaries.pml_points": 0, "initial": "noise"}),
    "pvfmm_vlist": ("fmm_uniform", {"particles.count": 200_000}),
    "dg_octree": ("dg_plane_wave", {"mesh.level": 4, "time.steps": 5}),
    "pic_deposit": ("pic_small", {"time.steps": 20, "output": "null"}),
    "xgc_push": ("xgc_small", {"time.steps": 2}),
    "stencil_idioms": ("idioms_wave25", {"grid.points": [256, 256, 256], "time.steps": 10}),
}


def whole_seconds(record: Record) -> float:
    """With set-up, checks and output."""
    return sum(float(r["seconds"]["max"]) for r in record["regions"] if "/" not in r["path"])


def flops(record: Record) -> float:
    """Declared by the kernels. Those of a tree code do not grow evenly with its particles."""
    return sum(float(r["flops"]) for r in record["regions"] if "/" not in r["path"])


def tenfold(arguments: argparse.Namespace) -> None:
    """Each miniapp at its usual size and with --grow=10, on two ranks. Linear growth is 10."""
    print(f"{'':<16}{'flops, times':<14}{'seconds':<10}{'times that':<26}{'MB':<8}times that")
    for app, (deck, values) in CASES.items():
        run = partial(run_app, app, ROOT / f"inputs/{deck}.yaml", Layout(2))
        sizes = {str(n): partial(run, [*settings(values), f"--grow={n}"]) for n in (1, 10)}
        small, large = in_turn(sizes, arguments.repeats).values()
        times = [whole_seconds(b) / whole_seconds(a) for a, b in zip(small, large, strict=True)]
        before, after = (runs[0]["memory"]["peak_total_bytes"] for runs in (small, large))
        seconds = statistics.median(map(whole_seconds, small))
        memory = f"{before / 1e6:<8.0f}{after / before:.1f}"
        work = flops(large[0]) / flops(small[0])
        print(f"{app:<16}{work:<14.1f}{seconds:<10.2f}{spread(times, 1):<26}{memory}", flush=True)
