"""How fast the miniapps are on many ranks, for each second that a core is busy."""

import argparse
from functools import partial

from harness import (
    ROOT,
    Layout,
    Record,
    fom_of,
    in_turn,
    ratio,
    run_app,
    settings,
    spread,
)

CLOCK = "perf::TASK-CLOCK"

FLAGSHIP: dict[str, object] = {"time.steps": 40, "time.correction": "false", "initial": "noise"}
CASES: dict[str, tuple[str, str, dict[str, object]]] = {
    "flagship": ("iwave_asg", "inputs/seam.yaml", FLAGSHIP),
    "study_cut": (
        "iwave_asg",
        "inputs/seam.yaml",
        FLAGSHIP | {"parallel.decomposition": [8, 6, 4]},
    ),
    "stencil_idioms": (
        "stencil_idioms",
        "inputs/idioms_wave25.yaml",
        {"grid.points": [576, 576, 576], "time.steps": 27},
    ),
    "dg_octree": ("dg_octree", "inputs/dg_plane_wave.yaml", {"mesh.level": 6, "time.steps": 3}),
    "pic_deposit": ("pic_deposit", "inputs/pic_thermal.yaml", {"time.steps": 5}),
    "pvfmm_vlist": (
        "pvfmm_vlist",
        "inputs/fmm_uniform.yaml",
        {"particles.count": 4_000_000, "evaluations": 2},
    ),
    "xgc_push": (
        "xgc_push",
        "inputs/xgc_small.yaml",
        {"particles.count": 960_000, "time.steps": 2},
    ),
}


def busy_rate(record: Record) -> float:
    """The main loop's work over the processor time that its ranks spend outside waiting regions.
    That holds even if ranks share cores, although they then spoil each other's caches."""
    regions = {region["path"]: region for region in record["regions"]}
    loop = next(region for region in regions.values() if region["kind"] == "loop")
    waiting = sum(
        region["counters"][CLOCK]
        for path, region in regions.items()
        if path.startswith(loop["path"] + "/")
        and region["kind"] == "waiting" != regions[path.rpartition("/")[0]]["kind"]
    )
    if record["app"] == "pvfmm_vlist":  # whose figure of merit covers only the V-list
        work = loop["calls"] * record["results"]["particles"]
    else:
        work = fom_of(record) * loop["seconds"]["max"]
    return float(1e9 * work / (loop["counters"][CLOCK] - waiting))


def busy(arguments: argparse.Namespace) -> None:
    """The rate of a busy core on many ranks, against that on two. It needs PAPI and 15 GB."""
    for name in arguments.cases:
        app, deck, keys = CASES[name]
        options = [f"--events={CLOCK}", *settings(keys)]
        runs = {
            str(ranks): partial(run_app, app, ROOT / deck, Layout(ranks), options)
            for ranks in (2, arguments.ranks)
        }
        few, many = (
            list(map(busy_rate, each)) for each in in_turn(runs, arguments.repeats).values()
        )
        print(
            f"{name}: {spread([rate / 1e6 for rate in many])} million units a busy second on "
            f"{arguments.ranks} ranks, and {spread([rate / 1e6 for rate in few])} on 2; ratio "
            f"{ratio(many, few)}",
            flush=True,
        )
