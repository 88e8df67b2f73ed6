"""`portable` runs with a device's memory that the host cannot touch, and mistakes are caught."""

import subprocess

import numpy as np
import pytest
from decks import DECKS
from programs import BIN, ROOT, SEPARATE, environment, long_case, long_unless, shot, small_deck

KERNELS = (
    "stream streams gather scatter point3 point5 point9 point7 point27 heat3d poisson jacobi2d"
)


@pytest.mark.parametrize(
    ("mistake", "symptom"),
    [
        ("MissingCopy", "FAILED"),
        ("HostAccess", "the host has touched 'device: ones'"),
        ("AccessFromTheHostsThreads", "the host has touched 'device: ones'"),
    ],
)
def test_a_mistake_that_a_cpu_would_forgive_is_caught(mistake, symptom):
    def run(test, variables):
        command = [BIN.parent / "tests/common_tests", "--gtest_also_run_disabled_tests"]
        command.append(f"--gtest_filter=Views.{test}")
        return subprocess.run(
            command, env=environment() | variables, capture_output=True, text=True
        )

    assert run(f"DISABLED_{mistake}", {}).returncode == 0
    assert run("AMirror*", SEPARATE).returncode == 0
    caught = run(f"DISABLED_{mistake}", SEPARATE)
    assert caught.returncode != 0
    assert symptom in caught.stdout + caught.stderr


@pytest.mark.parametrize(
    "kernel",
    long_unless(["gather", "point9", "awp", "wave25"], [*KERNELS.split(), "awp", "wave25"]),
)
def test_the_idioms_give_the_bits_of_the_tuned_variant(idioms, separate, kernel):
    deck = DECKS["stencil_idioms"] | {"kernel": kernel, "grid": {"points": [1100, 19, 35]}}
    tuned = idioms(deck)
    separate()
    for ranks in (1, 2, 3, 4):
        run = idioms(deck, "--verify", ranks=ranks, threads=2 if ranks < 3 else 1)
        assert run.record["variant"] == "portable"
        assert run.record["results"]["checksum"] == tuned.record["results"]["checksum"]
    name = "vx" if kernel == "awp" else "now"
    assert (run.dataset(name, "state.h5") == tuned.dataset(name, "state.h5")).all()


def test_what_needs_the_hosts_memory_is_refused(idioms_refused, refused, separate):
    separate()
    assert "host's memory" in refused(small_deck(), "--variant=simd", "--dry-run")
    assert "host's memory" in idioms_refused(DECKS["stencil_idioms"], "--variant=simd")
    assert "caches of a CPU" in idioms_refused({"kernel": "stream", "sweep": {"rounds": 1}})


SHOT = small_deck(
    model={"velocity": {"formula": "2000 + x + 2 * z"}, "density": {"formula": "1800 + y"}},
    boundaries={"pml_points": 10, "free_surface": True},
    sources=[shot([100, 90, 22], 20, delay=0.05), shot([104, 90, 25], 20, delay=0.04)],
    receivers={"positions": [[60, 70, 8], [131.5, 102.2, 143.9]], "record": ["pressure", "vz"]},
    snapshots={"interval": 0.03},
)


def assert_same_shot(run, expected):
    assert run.record["results"]["checksum"] == expected.record["results"]["checksum"]
    for name, file in (
        ("pressure", "traces.h5"),
        ("vz", "traces.h5"),
        ("pressure", snapshot(expected)),
    ):
        assert np.array_equal(run.dataset(name, file), expected.dataset(name, file))
        assert np.any(run.dataset(name, file))


def snapshot(run):
    return min(run.folder.glob("snapshot_*.h5")).name


@pytest.mark.parametrize(("ranks", "order"), [(1, 10), (2, 4), long_case(3, 12), (4, 10)])
def test_a_shot_gives_the_bits_of_the_tuned_variant(iwave, separate, ranks, order):
    deck = SHOT | {"scheme": {"order": order}}
    tuned = iwave(deck)
    separate()
    run = iwave(deck, "--verify", ranks=ranks, threads=2 if ranks < 3 else 1)
    assert run.record["variant"] == "portable"
    assert_same_shot(run, tuned)


def test_a_checkpoint_moves_between_the_kinds_of_memory(iwave, separate, monkeypatch):
    tuned, stop = iwave(SHOT), "--set=checkpoint.wall_limit=1e-6"
    out = iwave(SHOT, stop, status=75).folder
    separate()
    iwave(SHOT, stop, "--restart", out=out, status=75, ranks=2)
    monkeypatch.undo()
    assert_same_shot(iwave(SHOT, "--restart", out=out), tuned)


PLASMA = {
    "grid": {"cells": [18, 10, 7], "size": [1.8e-6, 1e-6, 7e-7]},
    "fields": {"magnetic": [1e3, {"formula": "1e9 * x"}, 0]},
    "species": [
        {"name": "e", "charge": -1, "mass": 1, "density": 1e25, "per_cell": 20, "thermal": 0.5},
        {
            "name": "p",
            "charge": 1,
            "mass": 9,
            "density": 1e25,
            "per_cell": 1,
            "momentum": [0.3, 0, 0],
        },
    ],
    "time": {"steps": 8},
    "parallel": {"sort_every": 5},
    "diagnostics": {"energy_every": 3, "check_every": 4},
    "output": {"every": 4},
}
WAVES = {
    "mesh": {
        "forest": "rotcubes",
        "level": 1,
        "refine": {"level": {"formula": "x < 0.5 && y < 0.5 ? 2 : 1"}},
    },
    "degree": 3,
    "equation": "elastic",
    "boundary": "absorbing",
    "sources": [
        {
            "position": [0.4, 0.4, 0.4],
            "wavelet": {"ricker": {"frequency": 0.1, "delay": 0}},
            "force": [1, 2, 3],
        }
    ],
    "receivers": {"positions": [[0.45, 0.4, 0.3]]},
    "time": {"steps": 4},
}
CLOUD = {"particles": {"distribution": "plummer", "count": 2500}, "max_per_leaf": 25, "order": 4}
TOKAMAK = {
    "equilibrium": {"solovev": {"major_radius": 1.7, "minor_radius": 0.5, "field": 0.02}},
    "mesh": {"cells": 900, "wall": 1.01},
    "potential": {"amplitude": 20},
    "particles": {"count": 400},
    "time": {"dt": 5e-9, "subcycles": 20, "steps": 4},
}
CASES = {
    "plasma": ("pic", PLASMA),
    "waves": ("dg", WAVES),
    "cloud": ("fmm", CLOUD),
    "tokamak": ("xgc", TOKAMAK),
    "spectral": ("pic", PLASMA | {"scheme": {"solver": "psatd", "shape": 2}}),
    "single": (
        "pic",
        PLASMA | {"scheme": {"shape": 3, "deposit": "direct", "precision": "single"}},
    ),
    "adapted": ("dg", ROOT / "inputs/dg_fronts.yaml", "--set=time={steps: 12}"),
    "exact": (
        "dg",
        DECKS["dg_octree"]
        | {
            "mesh": {"forest": "brick", "trees": [1, 1, 1], "level": 1},
            "boundary": "exact",
            "degree": 9,
        },
    ),
    "stokes": ("fmm", CLOUD | {"kernel": "stokes"}),
    "gradient": ("fmm", CLOUD | {"gradient": True, "vlist": {"precision": "single", "block": 3}}),
    "periodic": ("fmm", CLOUD | {"periodic": [1, 1.1, 2], "order": 4}),
    "vlist": ("fmm", {"mode": "vlist", "tree": {"depth": 3}, "order": 5}),
}
ON_ALL_RANKS = list(CASES)[:4]


def assert_same_answer(run, expected):
    assert run.record["variant"] == "portable"
    for name, tolerance in expected.record["answer"].items():
        found, right = (each.record["results"][name] for each in (run, expected))
        assert found == right or abs(found - right) <= tolerance, name


@pytest.mark.parametrize("name", CASES)
def test_the_other_four_give_the_answer_of_the_tuned_variant(name, separate, request):
    app, *case = CASES[name]
    miniapp = request.getfixturevalue(app)
    tuned = miniapp(*case)
    separate()
    for ranks in (1, 2, 3, 4) if name in ON_ALL_RANKS else (2,):
        run = miniapp(*case, "--verify", ranks=ranks, threads=2 if ranks == 1 else 1)
        assert_same_answer(run, tuned)
    if name == "waves":
        expected = tuned.dataset("vx", "traces.h5")
        assert np.any(expected)
        assert run.dataset("vx", "traces.h5") == pytest.approx(expected, rel=1e-10, abs=1e-15)
    if name in ON_ALL_RANKS:
        assert "device memory" in miniapp(*case, "--dry-run").stdout
        assert "host's memory" in request.getfixturevalue(f"{app}_refused")(
            *case, "--variant", tuned.record["variant"]
        )


@pytest.mark.parametrize("name", ["plasma", "waves", "tokamak"])
def test_their_checkpoints_move_too(name, separate, monkeypatch, request):
    app, deck = CASES[name]
    miniapp, stop = request.getfixturevalue(app), "--set=checkpoint.wall_limit=1e-6"
    deck = deck | {"time": deck["time"] | {"steps": 8}}
    tuned = miniapp(deck)
    out = miniapp(deck, stop, status=75).folder
    separate()
    miniapp(deck, stop, "--restart", out=out, status=75, ranks=2)
    monkeypatch.undo()
    assert_same_answer(miniapp(deck, "--restart", "--variant=portable", out=out), tuned)
