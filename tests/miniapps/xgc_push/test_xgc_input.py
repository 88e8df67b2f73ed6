import re

import numpy as np
import pytest
from programs import ROOT, long_case
from xgc_decks import EDGE, LAUNCHES, SHAPE, deck, geqdsk, mesh_files, result

LISTED = {"list": LAUNCHES}
SQUARE = [(1.0, -0.9), (2.3, -0.9), (2.3, 0.9), (1.0, 0.9)]
HALVES = [(0, 1, 2), (0, 2, 3)]


@pytest.fixture
def with_equilibrium(tmp_path):
    def write(text):
        (tmp_path / "g.eqdsk").write_bytes(text.encode())
        return deck(equilibrium={"file": "g.eqdsk"}, particles=LISTED)

    return write


@pytest.fixture
def with_mesh(tmp_path):
    def write(node, ele, **changes):
        (tmp_path / "m.node").write_bytes(node.encode())
        (tmp_path / "m.ele").write_bytes(ele.encode())
        return deck(mesh={"nodes": "m.node", "elements": "m.ele"}, **changes)

    return write


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(geqdsk(), id="plain"),
        pytest.param(geqdsk(form=lambda x: f"{x:16.9E}".replace("E", "D")), id="D exponents"),
        pytest.param(geqdsk(form=lambda x: f"{x:.{10 - (x < 0)}E}"), id="no blanks at all"),
        pytest.param(geqdsk(scale=-1), id="the other sign of flux"),
        pytest.param(geqdsk(scale=2 * np.pi), id="flux in webers"),
        pytest.param(geqdsk(header={7: EDGE, 8: 0, 17: EDGE}), id="swapped fluxes"),
        pytest.param(geqdsk(header={7: EDGE, 8: 0}), id="swapped fluxes without repeats"),
        pytest.param(geqdsk(box=(0.96, 2.21, 0.93)), id="a map that hugs the plasma"),
        pytest.param(geqdsk(2 * np.pi, size=(65, 65), plateau=1), id="flat outside, in webers"),
        pytest.param(geqdsk(-1, size=(65, 65), plateau=1.2), id="flat farther out"),
        pytest.param(geqdsk(size=(1025, 9)), id="sizes that run together"),
        pytest.param(geqdsk().replace("\n", "   1\n", 1), id="more after the sizes"),
        pytest.param("\ufeff" + geqdsk().replace("\n", "\r\n") + " &OUT1\r\n", id="from Windows"),
    ],
)
def test_a_geqdsk_file_gives_the_orbits_of_the_analytic_field(xgc, with_equilibrium, text):
    run, analytic = xgc(with_equilibrium(text)), xgc(deck(particles=LISTED))
    assert run.record["warnings"] == []
    assert np.abs(result(run, "orbits") - result(analytic, "orbits"))[..., :3].max() < 1e-3


@pytest.mark.parametrize("scale", [1, -1])
def test_a_reversed_current_reverses_the_poloidal_field(xgc, with_equilibrium, scale):
    """Which mirrors an orbit in Z, but for the drift."""
    launch = "--set=particles.list=[[2, 0, 0, 0.9]]"
    reverse = result(xgc(with_equilibrium(geqdsk(scale, current_sign=-1)), launch), "orbits")
    forward = result(xgc(deck(particles=LISTED), launch), "orbits")
    assert np.ptp(forward[..., 2]) > 0.4
    assert np.abs(reverse[..., :3] - forward[..., :3] * [1, 1, -1]).max() < 2e-3


def test_the_safety_factor_settles_the_unit_if_the_current_cannot(
    xgc, xgc_refused, with_equilibrium
):
    in_mega_amperes = {10: -2.5}
    run = xgc(with_equilibrium(geqdsk(2 * np.pi, header=in_mega_amperes, q=2)))
    assert "safety factor has settled" in run.stderr
    expected = result(xgc(deck(particles=LISTED)), "orbits")
    assert np.abs(result(run, "orbits") - expected)[..., :3].max() < 1e-3
    assert "its unit is unknown" in xgc_refused(with_equilibrium(geqdsk(3, q=2)))


def test_a_negative_field_gives_its_sign_to_f(xgc, with_equilibrium):
    assert "-2 T on the axis" in xgc(with_equilibrium(geqdsk(header={9: -2}))).stdout


def random_deck(seed):
    random = np.random.default_rng(seed)

    def between(low, high):
        return float(np.exp(random.uniform(np.log(low), np.log(high))))

    major = between(0.5, 9)
    shape = {
        "major_radius": major,
        "minor_radius": major * random.uniform(0.05, 0.38),
        "field": between(0.5, 12) * random.choice([-1, 1]),
        "elongation": between(0.25, 4),
        "safety_factor": between(0.7, 6),
    }
    wall = random.choice([1.01, 1.25, 1.1, random.uniform(1.01, 1.25)])
    return {
        "equilibrium": {"solovev": shape},
        "mesh": {"cells": int(between(24, 30_000)), "wall": wall},
        "particles": {"count": 50, "energy_ev": between(10, 5000), "seed": seed},
        "time": {"steps": 1, "subcycles": 10},
    }


@pytest.mark.parametrize("seeds", [range(10), long_case(range(10, 500))], ids=str)
def test_random_valid_decks_run(xgc, seeds):
    for seed in seeds:
        xgc(random_deck(seed))


def test_a_coarse_mesh_with_a_close_wall_does_not_fold(xgc):
    run = xgc(deck(mesh={"cells": 100, "wall": 1.01}))
    a, b, c = result(run, "nodes")[result(run, "triangles").T]
    (ur, uz), (vr, vz) = (b - a).T, (c - a).T
    r, z = result(run, "nodes")[-24:].T  # the wall
    enclosed = np.sum(r * np.roll(z, -1) - z * np.roll(r, -1))
    assert np.abs(ur * vz - uz * vr).sum() == pytest.approx(enclosed)


def test_an_equilibrium_cut_anywhere_is_refused_at_its_last_line(xgc_refused, with_equilibrium):
    lines = geqdsk().splitlines(keepends=True)
    for count in (1, 3, 10, 40, 300, len(lines) - 5, len(lines) - 1):
        error = xgc_refused(with_equilibrium("".join(lines[:count])))
        assert f"g.eqdsk:{count}: the file ends after" in error


@pytest.mark.parametrize("word", ["NaN", "****************", "oops"])
def test_a_missing_flux_is_refused_with_its_line(xgc_refused, with_equilibrium, word):
    lines = geqdsk().splitlines()
    lines[99] = f"{word:>16}{lines[99][16:]}"
    assert "g.eqdsk:100: expected value" in xgc_refused(with_equilibrium("\n".join(lines)), ranks=2)


def test_meshes_as_people_save_them_give_the_generated_one(xgc, with_mesh):
    volts = {"potential": {"amplitude": 20}}
    generated = xgc(deck(**volts))
    nodes, triangles = result(generated, "nodes"), result(generated, "triangles")
    clockwise = triangles.copy()
    clockwise[::3] = clockwise[::3][:, [0, 2, 1]]

    def commented(text):
        return "# by Triangle\n\n" + text.replace(" ", "\t ").replace("\n", " # note\r\n")

    for files in (
        mesh_files(nodes, triangles),
        mesh_files(nodes, triangles, first=0),
        mesh_files(nodes, clockwise),
        map(commented, mesh_files(nodes, triangles)),
    ):
        run = xgc(with_mesh(*files, **volts))
        assert run.record["results"]["checksum"] == generated.record["results"]["checksum"]


@pytest.mark.parametrize(
    ("nodes", "triangles", "message"),
    [
        ([*SQUARE[:3], (1, 5)], HALVES, r"m.node:5: .* outside the equilibrium"),
        ([*SQUARE, (1.65, 0)], [*HALVES, (0, 4, 2)], r"m.ele:4: .* degenerate"),
        (SQUARE, [(0, 1, 2), (0, 2, 2)], r"m.ele:3: .* degenerate"),
        (SQUARE, [(0, 1, 2), (0, 2, 4)], r"m.ele:3: there is no node 5"),
        (SQUARE, [*HALVES, (0, 1, 3)], r"m.ele:4: .* overlaps"),
        ([*SQUARE, *SQUARE], [(0, 1, 2), (4, 6, 7)], r"m.ele:3: .* have duplicate nodes"),
        ([*SQUARE, (1.9, -0.1)], [(0, 1, 4), (1, 2, 3)], r"overlaps"),
        ([(2.3, 0.9), (2.3, 1), (2.2, 1)], [(0, 1, 2)], r"hardly any of the plasma"),
    ],
)
def test_a_bad_mesh_is_refused_with_the_place(xgc_refused, with_mesh, nodes, triangles, message):
    assert re.search(message, xgc_refused(with_mesh(*mesh_files(nodes, triangles)), ranks=2))


def test_a_truncated_mesh_is_refused_with_the_place(xgc_refused, with_mesh):
    node, ele = mesh_files(SQUARE, HALVES)
    assert "m.node:5: expected 4 numbers" in xgc_refused(with_mesh(node[:-6], ele))
    assert "m.ele:2: the file ends after 1 of its 2" in xgc_refused(with_mesh(node, ele[:-8]))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"planes": 2}, "planes"),
        ({"particles": {"list": [[5, 0, 0, 0]]}}, "outside the mesh"),
        ({"potential": {"amplitude": 1, "modes": [{"m": 1, "n": 16}]}}, "-15 to 15"),
        ({"equilibrium": {"solovev": SHAPE | {"minor_radius": 1}}}, "minor_radius"),
        ({"equilibrium": {"file": "absent"}}, "absent"),
        ({"parallel": {"domains": 2}}, "does not divide"),
    ],
)
def test_a_bad_deck_gets_one_error(xgc_refused, changes, message):
    assert message in xgc_refused(deck(**changes))


def test_doubtful_input_gets_a_warning(xgc, with_mesh):
    node, ele = mesh_files(SQUARE, HALVES)
    assert "m.ele has no newline" in xgc(with_mesh(node, ele.rstrip())).stderr


def test_what_no_invariant_would_show_is_refused(xgc_refused, with_mesh, with_equilibrium):
    square = with_mesh(*mesh_files(SQUARE, HALVES), potential={"amplitude": 20})
    assert "0 % of its amplitude" in xgc_refused(square)
    fine_mode = {"amplitude": 20, "modes": [{"m": 60, "n": 1}]}
    assert "m = 60" in xgc_refused(deck(potential=fine_mode))
    assert "20 % too low" in xgc_refused(deck(particles={"count": 9, "energy_ev": 1e5}))
    off_axis = geqdsk().replace(f"{1.7:16.9E}{0:16.9E}", f"{1.76:16.9E}{0:16.9E}", 1)
    assert "transposed" in xgc_refused(with_equilibrium(off_axis))


def test_a_coarse_map_is_smoothed_only_as_far_as_it_keeps_its_shape(
    xgc, xgc_refused, with_equilibrium
):
    case = with_equilibrium(geqdsk(size=(11, 11))) | {"time": {"end": 1e-6}}
    run = xgc(case)
    passes, change = re.search(r"(\d+) pass.* up to (\S+) of", run.stderr).groups()
    assert int(passes) < 16
    assert float(change) <= 2e-3
    assert run.record["results"]["momentum_error"] < 1e-4
    assert "another equilibrium" in xgc_refused(case, "--set=equilibrium.smoothing=200")


def test_a_run_that_loses_every_particle_fails(xgc):
    assert "some_confined" in xgc(deck(time={"dt": 1e-3, "steps": 2}), status=3).stderr


def test_too_long_a_step_warns_and_fails(xgc):
    run = xgc(deck(time={"dt": 2e-7, "steps": 2}), status=3)
    assert "too far for accurate orbits; lower time.dt" in run.stderr
    assert not (run.folder / "tokamak.h5").exists()


@pytest.mark.parametrize("file", sorted((ROOT / "inputs").glob("xgc_*.yaml")), ids=lambda f: f.stem)
def test_shipped_decks_run(xgc, file):
    fewer = [] if "banana" in file.name else ["--set=particles.count=2000"]
    assert xgc(file, "--verify", *fewer).record["warnings"] == []
