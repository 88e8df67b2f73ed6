"""Against WarpX, closed forms, and sums written out in NumPy."""

import math

import numpy as np
import pytest
from pic_decks import (
    CELL,
    CHARGE,
    EPS0,
    MASS,
    VARIANTS,
    C,
    apart,
    checks,
    electrons,
    energies,
    fields,
    grid,
    listed,
    plasma_frequency,
    read,
    ringing_frequency,
    warm_deck,
)
from programs import ROOT, long_case


@pytest.mark.parametrize(
    ("case", "shape", "deposit"),
    [
        ("langmuir", 1, "esirkepov"),
        long_case("langmuir", 1, "direct"),
        long_case("langmuir", 3, "esirkepov"),
        long_case("two_stream", 2, "esirkepov"),
    ],
)
def test_every_variant_gives_warpx_energies(pic, reference, case, shape, deposit):
    table = reference / f"pic/{case}_o{shape}_{deposit}.csv"
    expected = np.genfromtxt(table, delimiter=",", names=True)
    columns = ["time_s", "electric_J", "kinetic_J"] + ["magnetic_J"] * (case == "langmuir")
    scheme = [f"--set=scheme.shape={shape}", f"--set=scheme.deposit={deposit}"]
    for variant in VARIANTS:
        found = energies(pic(reference / f"pic/{case}.yaml", *scheme, "--variant", variant))
        assert found.dtype.names == expected.dtype.names
        assert list(found["step"]) == list(expected["step"])
        errors = [apart(found[column], expected[column]) for column in columns]
        print(f"{table.name}, {variant}: {max(errors):.1e}")
        assert all(error < 1e-8 for error in errors)


def test_those_are_all_the_variants(pic):
    listing = pic(warm_deck(), "--list-variants").stdout.splitlines()
    assert {line.split()[0] for line in listing} == {*VARIANTS, "tuned"}


def test_a_cold_plasma_oscillates_at_its_frequency(pic):
    frequency = ringing_frequency(energies(pic(ROOT / "inputs/pic_langmuir.yaml")))
    print(f"plasma frequency: {frequency / plasma_frequency(1e24) - 1:.2%}")
    assert frequency == pytest.approx(plasma_frequency(1e24), rel=2e-3)


def test_two_streams_grow_at_their_rate(pic):
    table = energies(pic(ROOT / "inputs/pic_two_stream.yaml"))
    share = table["electric_J"] / table["kinetic_J"][0]
    linear = (share > 1e-6) & (np.maximum.accumulate(share) < 1e-3)
    rate = np.polyfit(table["time_s"][linear], np.log(share[linear]), 1)[0] / 2
    theory = plasma_frequency(1e24) / (2 * 1.01**0.75)
    print(f"growth rate: {rate / theory - 1:.2%}")
    assert rate == pytest.approx(theory, rel=0.01)


@pytest.mark.parametrize("momentum", [1e-3, 1, 1e4])
def test_a_particle_gyrates_by_boris_angle(pic, momentum):
    dt, steps, gamma = 2e-16, 300, math.hypot(1, momentum)
    field = 2e4 * gamma
    run = pic(
        warm_deck(
            time={"dt": dt, "steps": steps},
            species=[listed([[CELL, CELL, CELL, momentum, 0, 0, 1e-20]])],
            fields={"magnetic": [0, 0, field]},
        )
    )
    phase = CHARGE * field * dt / (gamma * MASS)
    angle = 2 * steps * math.atan(phase / 2) - 2 * math.atan(
        phase / 4
    )  # it starts half a step back
    found = read(run, "particles/electrons/momentum")[:, 0] / (MASS * C * momentum)
    assert found == pytest.approx([math.cos(angle), math.sin(angle), 0], abs=1e-11)


def spline(order, distance):
    terms = (
        (-1) ** k
        * math.comb(order + 1, k)
        * np.maximum((order + 1) / 2 - np.abs(distance) - k, 0) ** order
        for k in range(order + 2)
    )
    return sum(terms) / math.factorial(order)


def deposited(order, cells, positions, amounts):
    """For each unit of volume, on the nodes [z, y, x] of a periodic grid."""
    weights = [
        spline(order, (x[:, None] / CELL - np.arange(n) + n / 2) % n - n / 2)
        for x, n in zip(positions, cells, strict=True)
    ]
    return np.einsum("p,pi,pj,pk->kji", amounts, *weights) / CELL**3


@pytest.mark.parametrize("shape", [1, 2, 3])
def test_charge_and_direct_current_are_sums_of_splines(pic, shape):
    species = [electrons(thermal=0.8, per_cell=9)]
    deck = warm_deck(species=species, scheme={"shape": shape, "deposit": "direct"})
    run = pic(deck, ranks=2)
    cells = deck["grid"]["cells"]
    position = read(run, "particles/electrons/position")
    charge = -CHARGE * read(run, "particles/electrons/weighting")
    assert apart(read(run, "meshes/rho"), deposited(shape, cells, position, charge)) < 1e-12

    u = read(run, "particles/electrons/momentum") / (MASS * C)
    velocity = C * u / np.sqrt(1 + (u**2).sum(axis=0))
    middle = position - velocity * run.record["results"]["dt"] / 2
    for axis, current in enumerate(read(run, "meshes/J")):
        staggered = middle - CELL / 2 * np.eye(3)[:, [axis]]
        assert apart(current, deposited(shape, cells, staggered, charge * velocity[axis])) < 1e-12


@pytest.mark.parametrize("solver", ["yee", "psatd"])
@pytest.mark.parametrize(("precision", "round_off"), [("double", 2**-52), ("single", 2**-23)])
@pytest.mark.parametrize("shape", [1, 2, 3])
def test_gauss_law_holds_for_1000_steps(pic, shape, precision, round_off, solver):
    scheme = {"shape": shape, "precision": precision, "solver": solver}
    run = pic(warm_deck(scheme=scheme, time={"steps": 1000}, diagnostics={"check_every": 50}))
    results = run.record["results"]
    print(f"{scheme}: {results['gauss_residual']:.1e}")
    assert 0 < results["gauss_residual"] < 1000 * round_off
    assert checks(run)["gauss_law"]["value"] == results["gauss_residual"]
    assert results["particles"] == 9 * 8 * 7 * 9


def test_the_residual_is_what_the_files_give(pic):
    """The direct deposit does not conserve charge, so there is something to measure."""
    deck = warm_deck(scheme={"deposit": "direct"})
    run = pic(deck)
    field = read(run, "meshes/E")
    divergence = sum(field[a] - np.roll(field[a], 1, axis=2 - a) for a in range(3)) / CELL
    imbalance = EPS0 * divergence - (read(run, "meshes/rho") - read(run, "meshes/rho").mean())
    expected = np.abs(imbalance).max() / (1e25 * CHARGE)
    assert expected > 0.01
    assert run.record["results"]["gauss_residual"] == pytest.approx(expected, rel=1e-10)
    assert "gauss_law" not in checks(run)


WAVE_CELLS = (12, 10, 8)
WAVE_NUMBER = 2 * np.pi * np.array([4, 3, 1]) / WAVE_CELLS / CELL  # three cells a wavelength in x


def vacuum_wave(pic, steps, felt=WAVE_NUMBER, **changes):
    """How far the run ends from a wave whose derivatives have the wave number `felt`."""
    along = felt / np.linalg.norm(felt)
    electric = np.cross(along, [0, 0, 1])
    amplitudes = np.concatenate([electric, np.cross(along, electric)])
    wave = "sin({} * x + {} * y + {} * z)".format(*WAVE_NUMBER)
    formulas = [{"formula": f"{a} * {wave}"} for a in amplitudes / [1, 1, 1, C, C, C]]
    deck = {
        "grid": grid(*WAVE_CELLS),
        "time": {"steps": steps, "dt": 0.9 * CELL / C},  # past Yee's limit
        "species": [],
        "fields": {"electric": formulas[:3], "magnetic": formulas[3:]},
        "scheme": {"solver": "psatd"},
        "output": {},
    }
    run = pic(deck | changes, ranks=2)
    nodes = np.moveaxis(np.indices(WAVE_CELLS[::-1])[::-1], 0, -1)
    shifts = np.concatenate([np.eye(3), 1 - np.eye(3)]) / 2
    travelled = C * steps * run.record["results"]["dt"] * np.linalg.norm(felt)
    exact = [
        a * np.sin((nodes + shift) @ WAVE_NUMBER * CELL - travelled)
        for a, shift in zip(amplitudes, shifts, strict=True)
    ]
    return apart(fields(run), np.array(exact))


def test_the_spectral_solver_carries_a_wave_without_dispersion(pic):
    error = vacuum_wave(pic, 1000, spectral={"order": "infinite"})
    print(f"after 1000 steps: {error:.1e}")
    assert error < 1e-11
    assert vacuum_wave(pic, 30, scheme={"solver": "yee"}, time={"steps": 30}) > 0.5


def test_a_finite_order_has_the_dispersion_of_its_stencil(pic):
    stencil = {1: 1225 / 1024, 3: -245 / 3072, 5: 49 / 5120, 7: -5 / 7168}
    felt = sum(2 * c * np.sin(n * WAVE_NUMBER * CELL / 2) for n, c in stencil.items()) / CELL
    assert vacuum_wave(pic, 1000, felt, spectral={"order": 8}) < 1e-11


def test_the_spectral_solver_gives_the_plasma_frequency(pic):
    deck = ROOT / "inputs/pic_langmuir.yaml"
    table = energies(pic(deck, "--set=scheme.solver=psatd", "--set=time.steps=140"))
    expected = table["kinetic_J"][0] * np.sin(plasma_frequency(1e24) * table["time_s"]) ** 2
    assert apart(table["electric_J"], expected) < 0.02


@pytest.mark.parametrize("start", ["quiet", "random"])
def test_loading_follows_the_formulas_and_has_a_gaussians_tails(pic, start):
    """The plasma is so thin that its own field does not change the momenta."""
    length = 16 * CELL
    species = electrons(
        density={"formula": f"x < {length / 2} ? 1e4 * (1 + z / {length}) : 0"},
        per_cell=100,
        start=start,
        momentum=[0, {"formula": f"y / {length}"}, -2],
        thermal=[0.5, 0.25, 0],
    )
    run = pic(warm_deck(grid=grid(16, 16, 16), species=[species], time={"steps": 0}), ranks=3)
    x, y, z = read(run, "particles/electrons/position") / length
    u = read(run, "particles/electrons/momentum") / (MASS * C)
    count = len(x)
    assert count == run.record["results"]["particles"] == 8 * 16 * 16 * 100
    weights = read(run, "particles/electrons/weighting")
    assert apart(weights, 1e4 * (1 + z) * CELL**3 / 100) < 1e-14
    assert u[2] == pytest.approx(-2, rel=1e-15)

    normal = np.array([u[0] / 0.5, (u[1] - y) / 0.25])
    uniform = np.array([2 * x, y, z, *(0.5 + 0.5 * np.vectorize(math.erf)(normal / 2**0.5))])
    kolmogorov = np.abs(np.sort(uniform) - np.arange(count) / count).max() * count**0.5
    assert kolmogorov < 2
    assert np.abs(np.corrcoef(uniform) - np.eye(5)).max() < 4 / count**0.5
    beyond = normal.size * math.erfc(3.5 / 2**0.5)
    assert (np.abs(normal) > 3.5).sum() == pytest.approx(beyond, abs=4 * beyond**0.5)
