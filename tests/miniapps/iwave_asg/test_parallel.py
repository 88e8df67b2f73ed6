"""Ranks, threads and variants change no bit of the result."""

import itertools
import json

import numpy as np
import pytest
from programs import ROOT, SERIAL, execute, long_case, long_unless, shot, small_deck

LISTED = execute("iwave_asg", "--list-variants").stdout.splitlines()
VARIANTS = [line.split()[0] for line in LISTED if not line.startswith("tuned")]

# With layers the grid is 56 x 56 x 42. Halves, thirds and sevenths of it meet at these points.
CORNERS = [
    [180, 180, 210],
    [175, 175, 205],
    [90, 90, 140],
    [60, 60, 60],
    [55, 135, 115],
    [180, 180, 0],
]

DECK = small_deck(
    grid={"points": [36, 36, 32], "spacing": [10, 10, 10]},
    model={"velocity": {"formula": "2000 + x + 2 * y - z"}, "density": {"formula": "1500 + y + z"}},
    time={"steps": 50},
    boundaries={"pml_points": 10, "free_surface": True},
    sources=[shot(corner, 20, delay=0.05) for corner in CORNERS[:5]],
    receivers={
        "sample_interval": 0.003,
        "positions": CORNERS,
        "lines": [{"from": [0, 0, 3], "to": [350, 350, 310], "count": 40}],
    },
)


def outcome(run):
    return run.record["results"]["checksum"], (run.folder / "traces.h5").read_bytes()


@pytest.mark.parametrize("variant", long_unless(["wavefront", "simd"], VARIANTS))
def test_traces_are_identical_on_any_ranks_and_threads(iwave, variant):
    expected = iwave(DECK, "--variant", "reference")
    assert np.all(np.abs(expected.dataset("pressure")[:5]).max(axis=1) > 1)
    for ranks, threads in itertools.product([1, 2, 3, 4, 7], [1] if SERIAL else [1, 2]):
        run = iwave(DECK, "--variant", variant, ranks=ranks, threads=threads)
        assert (run.record["ranks"], run.record["threads"]) == (ranks, threads)
        assert outcome(run) == outcome(expected), (ranks, threads)


def test_the_decks_decomposition_applies_only_to_its_rank_count(iwave):
    deck = DECK | {"parallel": {"decomposition": [2, 2, 2]}}
    eight, three = iwave(deck, ranks=8), iwave(deck, ranks=3)
    assert eight.record["results"]["decomposition"] == [2, 2, 2]
    assert "decomposition" not in eight.stderr
    assert three.stderr.count("2 x 2 x 2, does not match the 3 ranks") == 1
    assert outcome(eight) == outcome(three)


@pytest.mark.parametrize(
    ("cut", "order", "precision", "threads"),
    [
        ([3, 2, 3], 10, "single", 1),
        ([2, 3, 1], 12, "double", 3),
        ([1, 1, 3], 4, "single", 2),
        long_case([3, 3, 3], 2, "double", 1),
        long_case([2, 2, 2], 6, "single", 2),
        long_case([3, 1, 2], 8, "double", 2),
    ],
)
def test_ghost_zones_change_no_bit_even_across_a_restart(iwave, cut, order, precision, threads):
    """The sources and receivers lie on the cuts, and noise makes every ghost count."""
    deck = DECK | {
        "grid": {"points": [99, 54, 71], "spacing": [10, 10, 10]},
        "scheme": {"order": order, "precision": precision},
        "time": {"steps": 9, "correction": False},
        "initial": "noise",
        "sources": [shot([x, 265, z], 5) for x in (300, 480) for z in (265, 395)],
        "receivers": {"lines": [{"from": [0, 0, 3], "to": [980, 530, 700], "count": 40}]},
    }
    expected = iwave(deck, "--variant=reference")
    deck |= {"parallel": {"decomposition": cut}, "tiles": {"rows": 7, "steps": 1}}
    launch = {"ranks": np.prod(cut), "threads": 1 if SERIAL else threads}
    first = iwave(deck, "--set=checkpoint.wall_limit=1e-9", status=75)
    run = iwave(deck, "--restart", out=first.folder, **launch)
    assert not any(region["path"] == "step/rim" for region in run.record["regions"])
    assert outcome(run) == outcome(expected)


def flagship_loads(iwave, *options):
    run = iwave(ROOT / "inputs/seam.yaml", "--dry-run", "--ranks=192", "--loads", *options)
    loads = json.loads(run.stdout)["loads"]
    assert sum(load["ranks"] * load["work"] for load in loads) == 559 * 559 * 771
    return loads


def test_the_flagships_cut_is_balanced(iwave):
    """Rows are cut into whole vectors, so a part of them can be a vector short."""
    loads = flagship_loads(iwave)
    costs = [load["work"] * load["relative_cost"] for load in loads]
    mean = sum(cost * load["ranks"] for cost, load in zip(costs, loads, strict=True)) / 192
    assert max(costs) < 1.04 * mean


def test_the_cut_relieves_the_layers(iwave):
    """A rank has two messages for each face across y, and one for each across z."""
    loads = flagship_loads(iwave, "--set=parallel.decomposition=[1, 12, 16]")
    costs = [load["work"] * load["relative_cost"] for load in loads]
    assert max(costs) < 1.06 * min(costs)
    assert max(load["messages"] for load in loads) == 6


@pytest.mark.parametrize("halo", ["overlapped", "blocking"])
def test_the_record_counts_the_halo_bytes(iwave, halo):
    run = iwave(
        DECK | {"parallel": {"decomposition": [1, 1, 2], "halo": halo}}, "--verify", ranks=2
    )
    regions = {region["path"]: region for region in run.record["regions"]}
    assert regions["step/halo"]["mpi_bytes"] == 50 * 2 * 2 * (56 * 56 * 5 * 4)
    assert regions["step/halo"]["wait_seconds"] == regions["step/halo/wait"]["seconds"]
    assert run.record["checks"][-1]["name"] == "matches_reference"
