"""stencil_idioms against NumPy, on any ranks and threads, and with bad input."""

import csv
import itertools
import math

import h5py
import numpy as np
import pytest
from programs import needs_threads

KERNELS = "stream point3 point5 point9 point7 point27 streams heat3d poisson awp jacobi2d wave25"
LADDER = ["reference", "blocked", "simd", "shuffled", "unrolled", "prefetched", "time_blocked"]


def deck(kernel, steps=3, points=(37, 18, 17), **more):
    return {"kernel": kernel, "grid": {"points": points}, "time": {"steps": steps}, **more}


def state(idioms, kernel, steps, **more):
    run = idioms(deck(kernel, steps, output={"state": True}, **more))
    with h5py.File(run.folder / "state.h5") as file:
        return {name: file[name][...].T.astype(float) for name in file}


def at(field, *shift):
    """field[x + dx, y + dy, z + dz], with zeros outside."""
    window = tuple(slice(4 + d, 4 + d + n) for d, n in zip(shift, field.shape, strict=True))
    return np.pad(field, 4)[window]


def along(field, axis, distance):
    return at(field, *np.eye(3, dtype=int)[axis] * distance)


def second(field, axes, distance=1):
    return sum(along(field, axis, side * distance) for axis in range(axes) for side in (-1, 1))


def cube(field, weights):
    """By the number of axes along which a neighbour is off the centre."""
    shifts = itertools.product((-1, 0, 1), repeat=3)
    return sum(weights[np.count_nonzero(shift)] * at(field, *shift) for shift in shifts)


def wave(arrays):
    m = np.arange(1, 5)
    weights = np.linalg.solve([m ** (2.0 * p) for p in m], [1, 0, 0, 0])  # Taylor's conditions
    u = arrays["now"]
    laplacian = sum(w * (second(u, 3, d) - 6 * u) for d, w in zip(m, weights, strict=True))
    return 2 * u - arrays["next"] + arrays["speed_squared"] * laplacian


FORMULAS = {
    "stream": lambda a: a["now"],
    "streams": lambda a: np.mean([a[name] for name in a if name != "next"], axis=0),
    "point3": lambda a: a["now"] / 2 + second(a["now"], 1) / 4,
    "point5": lambda a: a["now"] / 2 + second(a["now"], 2) / 8,
    "point9": lambda a: a["now"] / 4 + second(a["now"], 2) / 8 + second(a["now"], 2, 2) / 16,
    "point7": lambda a: cube(a["now"], [1 / 4, 1 / 8, 0, 0]),
    "point27": lambda a: cube(a["now"], [1 / 8, 1 / 16, 1 / 32, 1 / 64]),
    "jacobi2d": lambda a: second(a["now"], 2) / 4,
    "heat3d": lambda a: a["now"] + 0.1 * cube(a["now"], [-6, 1, 0, 0]),
    "poisson": lambda a: (cube(a["now"], [0, 2, 1, 0]) + 6 * a["source"]) / 24,
    "wave25": wave,
}


def elastic_step(a):
    def slope(name, axis, ahead):
        f = [along(a[name], axis, ahead + n) for n in (-2, -1, 0, 1)]
        return (f[0] - 27 * f[1] + 27 * f[2] - f[3]) / 24

    def stress(i, j):
        return "s" + "".join(sorted("xyz"[i] + "xyz"[j]))

    def mean(field, axis):
        return (field + along(field, axis, 1)) / 2

    v = ["vx", "vy", "vz"]
    for i in range(3):
        a[v[i]] += mean(a["buoyancy"], i) * sum(slope(stress(i, j), j, i == j) for j in range(3))
    strain = [slope(v[i], i, 0) for i in range(3)]
    for i in range(3):
        a[stress(i, i)] += a["lambda"] * sum(strain) + 2 * a["mu"] * strain[i]
        for j in range(i):
            a[stress(i, j)] += mean(mean(a["mu"], i), j) * (slope(v[i], j, 1) + slope(v[j], i, 1))


@pytest.mark.parametrize("kernel", KERNELS.split())
@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-13), ("single", 1e-5)])
def test_against_numpy(idioms, kernel, precision, tolerance):
    arrays = state(idioms, kernel, 0, precision=precision)
    assert all(values.std() > 0.02 for values in arrays.values())
    for _ in range(5):
        if kernel == "awp":
            elastic_step(arrays)
        else:
            arrays["now"], arrays["next"] = FORMULAS[kernel](arrays), arrays["now"]
    for name, found in state(idioms, kernel, 5, precision=precision).items():
        assert np.abs(found - arrays[name]).max() < tolerance * np.abs(arrays[name]).max(), name


def test_gather_and_scatter_are_inverse_permutations_of_each_row(idioms):
    before = state(idioms, "gather", 0)["now"]
    gathered, scattered = (state(idioms, kernel, 1)["now"] for kernel in ("gather", "scatter"))
    index = np.take_along_axis(before.argsort(0), gathered.argsort(0).argsort(0), 0)
    assert np.array_equal(np.take_along_axis(before, index, 0), gathered)
    assert np.array_equal(np.take_along_axis(scattered, index, 0), before)
    assert abs(np.corrcoef(index.ravel(), np.indices(index.shape)[0].ravel())[0, 1]) < 0.05


def test_poisson_converges_to_its_equation(idioms):
    arrays = state(idioms, "poisson", 600, points=(9, 8, 7))
    assert np.abs(cube(arrays["now"], [-24, 2, 1, 0]) / 6 + arrays["source"]).max() < 1e-12


@pytest.mark.parametrize("kernel", ["awp", "wave25"])
def test_waves_neither_grow_nor_decay(idioms, kernel):
    name = "vx" if kernel == "awp" else "now"
    early, late = (state(idioms, kernel, n, points=(16, 12, 12))[name].std() for n in (200, 5000))
    assert late == pytest.approx(early, rel=0.2)


@pytest.mark.parametrize("kernel", ["point3", "streams", "scatter", "point27", "awp"])
def test_same_bits_on_any_ranks(idioms, kernel):
    case = deck(kernel, points=(1001,) if kernel == "point3" else (37, 18, 17))
    runs = [
        idioms(case, "--variant", variant, "--verify", ranks=ranks, threads=threads)
        for variant, ranks, threads in [("reference", 1, 2), ("blocked", 3, 1), ("tuned", 4, 2)]
    ]
    assert len({run.record["results"]["checksum"] for run in runs}) == 1


@pytest.mark.parametrize(("kernel", "points"), [("jacobi2d", (700, 90)), ("wave25", (70, 50, 45))])
def test_the_ladder_gives_the_same_bits(idioms, kernel, points):
    case = deck(kernel, 11, points, precision="single")
    runs = [idioms(case, "--variant", variant) for variant in [*LADDER, "portable"]]
    runs += [idioms(case, "--set", "tiles.steps=4", ranks=n, threads=5 - n) for n in (2, 3, 4)]
    assert len({run.record["results"]["checksum"] for run in runs}) == 1
    assert runs[-1].record["variant"] == "time_blocked"
    flops = {"jacobi2d": 4, "wave25": 41}[kernel] * math.prod(points) * 11
    assert {run.record["kernels"][0]["flops"] for run in runs} == {flops}


@pytest.mark.parametrize(
    ("kernel", "points", "values"),
    [("jacobi2d", (70, 90), 70 * 3), ("wave25", (20, 16, 40), 20 * 16 * (12 + 8))],
)
def test_a_sweep_of_three_steps_sends_only_what_it_reads(idioms, kernel, points, values):
    case = deck(kernel, 3, points, precision="single")
    regions = idioms(case, "--set", "tiles.steps=3", ranks=2).record["regions"]
    assert [r["mpi_bytes"] for r in regions if r["path"] == "step/halo"] == [2 * 4 * values]


@needs_threads
def test_a_sweep_has_every_case(idioms):
    sweep = {"working_sets": [2e4, 3e5], "seconds": 0.001, "rounds": 1}
    case = {"kernel": ["heat3d", "streams", "gather"], "streams": [1, 32], "sweep": sweep}
    run = idioms(case, ranks=2, threads=2)
    rows = list(csv.DictReader((run.folder / "sweep.csv").read_text().splitlines()))
    names = ["heat3d", "streams1", "streams32", "gather"]
    assert [(row["threads"], row["kernel"]) for row in rows[::2]] == [
        (threads, name) for threads in "12" for name in names
    ]
    for row, kernel in zip(rows, run.record["kernels"], strict=True):
        rate = kernel["updates"] / kernel["seconds"]
        assert float(row["updates_per_s"]) == pytest.approx(rate, rel=1e-3)
    assert all(2e5 < float(row["working_set_bytes"]) <= 3e5 for row in rows[1::2])


@pytest.mark.parametrize(
    ("case", "options", "ranks", "message"),
    [
        ({}, [], 1, "kernel"),
        (deck("wave52"), [], 1, "did you mean 'wave25'"),
        (deck("all"), [], 1, "need a sweep"),
        (deck("streams", streams=33), [], 1, "32"),
        (
            deck("heat3d"),
            ["--variant", "time_blocked"],
            1,
            "it has reference, blocked, simd, portable",
        ),
        (deck("heat3d", points=[4, 0, 4]), [], 1, "grid.points"),
        (deck("heat3d", points=[20000] * 3), [], 1, "memory"),
        (deck("wave25", points=[6, 6, 6]), [], 2, "cannot be cut among 2 ranks"),
        (deck("gather", points=[1000]), [], 2, "[500, 2]"),
        (deck("stream", sweep={"rounds": 1}), [], 1, "its own grids"),
        ({"kernel": "all", "sweep": {"threads": 3}}, [], 1, "OMP_NUM_THREADS"),
        (deck("stream"), ["--machine", "nowhere.json"], 2, "nowhere.json"),
    ],
)
def test_bad_input(idioms_refused, case, options, ranks, message):
    assert message in idioms_refused({"app": "stencil_idioms", **case}, *options, ranks=ranks)
