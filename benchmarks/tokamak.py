"""The benchmark of xgc_push. Times are for one particle and RK4 step."""

import argparse
from functools import partial

from harness import (
    ROOT,
    Layout,
    Record,
    fom_of,
    in_turn,
    print_times,
    run_app,
    settings,
    variant_names,
)

APP = "xgc_push"


def electrons(arguments: argparse.Namespace) -> None:
    """Every variant of xgc_push in a potential, then `tuned` on two cores, and its memory."""

    def run(layout: Layout, variant: str, count: int, *more: str) -> Record:
        keys = {"potential.amplitude": 20, "particles.count": count, "time.steps": 2}
        options = [*settings(keys), f"--variant={variant}", *more]
        return run_app(APP, arguments.deck or ROOT / "inputs/xgc_small.yaml", layout, options)

    def nanoseconds(layout: Layout, variant: str) -> float:
        return 1e9 / fom_of(run(layout, variant, arguments.count))

    ladder = {name: partial(nanoseconds, Layout(), name) for name in variant_names(APP)}
    print_times(in_turn(ladder, arguments.repeats), "reference")
    layouts = Layout(), Layout(2, 1), Layout(1, 2)
    cores = {str(layout): partial(nanoseconds, layout, "tuned") for layout in layouts}
    print_times(in_turn(cores, 3 * arguments.repeats), str(Layout()))

    count = 4_000_000
    record = run(Layout(2), "tuned", count, "--set=time.subcycles=5")
    print(f"{record['memory']['peak_total_bytes'] / count:.0f} resident bytes a particle")
