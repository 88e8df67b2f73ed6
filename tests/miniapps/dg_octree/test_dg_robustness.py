"""Conservation, stability, ranks, variants and restarts."""

import h5py
import numpy as np
import pytest
from dg_decks import EQUATIONS, as_array, custom, deck, final_state, results
from programs import execute, long_unless

ROUGH = "sin(40 * x * y) + (z > 0.3 ? 1 : 0)"
BLOB = "exp(-40 * ((x - 0.7)^2 + (y - 0.3)^2 + (z - 0.1)^2))"
CORNER = {"level": {"formula": "x + y > 1.1 && z < 0.3 ? 1 : 0"}}
OUTPUT = {"snapshots": {"final": True}}


def medium(equation):
    if equation == "advection":
        return {"flow": {"rotation": [0.5, -1, 3]}}
    density = {"formula": "x > 0.2 ? 3 + y : 1"}
    shear = {"shear_speed": 0.5} if equation == "elastic" else {}
    return {"material": {"density": density, "speed": {"formula": "1 + z^2"}, **shear}}


@pytest.mark.parametrize("equation", EQUATIONS)
def test_energy_never_grows(dg, equation):
    more = {"boundary": {"acoustic": "reflecting", "elastic": "free"}.get(equation, "absorbing")}
    more |= {"time": {"steps": 10_000, "check_every": 1}, **medium(equation)}
    found = results(dg(custom(equation, "shell", ROUGH, degree=2, mesh={"refine": CORNER}, **more)))
    print(f"{equation}: {found['energy_initial']:.3f} to {found['energy_final']:.3f}")
    assert found["hanging_share"] > 0.1
    assert found["energy_largest_rise"] < 1e-14
    assert 0 < found["energy_final"] < found["energy_initial"]
    assert found["mass_final"] == pytest.approx(found["mass_initial"], abs=1e-11)


@pytest.mark.parametrize("equation", EQUATIONS)
@pytest.mark.parametrize("degree", [1, 2, 6, 12])
def test_the_default_step_has_a_margin(dg, equation, degree):
    time = {"steps": 200, "cfl": 1.4, "check_every": 1}
    material = {"material": {"shear_speed": 0.8}} if equation == "elastic" else {}
    case = custom(
        equation, "periodic", ROUGH, level=int(degree < 6), degree=degree, time=time, **material
    )
    assert results(dg(case))["energy_largest_rise"] < 1e-14


def adaptive(equation, **more):
    adapt = {"every": 5, "max_level": 2, "refine_above": 0.1, "coarsen_below": 0.05}
    closed = {"boundary": {"acoustic": "reflecting", "elastic": "free"}.get(equation, "absorbing")}
    more = {"time": {"steps": 60, "cfl": 1.4}, "adapt": adapt, **medium(equation), **closed, **more}
    return custom(equation, "shell", BLOB, degree=2, **more)


@pytest.mark.parametrize("equation", EQUATIONS)
def test_mass_is_kept_through_adaptation(dg, equation):
    run = dg(adaptive(equation, snapshots={"every": 60}), ranks=3)
    found = results(run)
    drift = found["mass_final"] / found["mass_initial"] - 1
    print(f"{equation}: mass changes by {drift:.1e}")
    assert abs(drift) < 1e-13
    with h5py.File(run.folder / "snapshot_000000.vtkhdf") as file:
        assert file["VTKHDF/NumberOfPoints"][0] != found["nodes"]


def test_adaptation_leaves_a_constant_where_a_jump_cuts_elements(dg):
    material = {
        "speed": {"formula": "z < 0.43 ? 1500 : 5000"},
        "density": {"formula": "z < 0.43 ? 1000 : 2700"},
    }
    adapt = {"every": 4, "max_level": 3, "refine_above": 2e-5}
    pulse = "1 + 1e-3 * exp(-60 * ((x - 0.5)^2 + (y - 0.5)^2 + (z - 0.2)^2))"
    more = {"material": material, "adapt": adapt, "boundary": "reflecting", "time": {"steps": 80}}
    run = dg(custom("acoustic", "unit", pulse, level=1, degree=2, **more, **OUTPUT), "--verify")
    assert np.abs(final_state(run)[0]["p"] - 1).max() < 1e-3
    assert results(run)["mass_final"] == pytest.approx(results(run)["mass_initial"], rel=1e-13)


def test_the_default_step_is_stable_where_air_and_rock_share_a_mortar(dg):
    material = {
        "speed": {"formula": "z < 0.43 ? 340 : 5000"},
        "density": {"formula": "z < 0.43 ? 1.2 : 2700"},
    }
    more = {"material": material, "mesh": {"refine": {"fractal": 1}}, "time": {"steps": 300}}
    assert (
        results(dg(custom("acoustic", "unit", ROUGH, level=1, **more)))["energy_largest_rise"] == 0
    )


def test_the_mesh_follows_a_front_and_leaves_it_sharp(dg):
    """Half a turn about z."""
    more = {"flow": {"rotation": [0, 0, np.pi]}, "time": {"end": 1}, **OUTPUT}
    adapt = {"every": 10, "max_level": 3, "refine_above": 0.01, "coarsen_below": 0.005}

    def error(**adaptation):
        fields, points = final_state(dg(custom("advection", "shell", BLOB, **more, **adaptation)))
        distance = np.linalg.norm(points - [-0.7, -0.3, 0.1], axis=1)
        return np.abs(fields["q"] - np.exp(-40 * distance**2)).max(), np.mean(distance < 0.6)

    (coarse, _), (fine, share_nearby) = error(), error(adapt=adapt)
    assert fine < coarse / 10
    assert share_nearby > 0.6


@pytest.mark.parametrize(
    "case",
    [
        deck("acoustic", "periodic", 0),  # all ranks but one are empty
        deck("acoustic", "periodic", 1, mesh={"warp": 0.04, "refine": {"fractal": 2}}),
        deck(
            "elastic", "rotcubes", 0, mesh={"refine": {"level": {"formula": "x + y < 1 ? 2 : 0"}}}
        ),
        deck(
            "advection",
            "brick",
            0,
            2,
            mesh={
                "trees": [3, 3, 3],
                "refine": {
                    "level": {"formula": "abs(x - 1.5) + abs(y - 1.5) + abs(z - 1.5) < 0.2 ? 3 : 0"}
                },
            },
        ),
        adaptive("acoustic", time={"steps": 20}),
    ],
    ids=["empty_ranks", "periodic_joins", "rotated_joins", "ranks_without_boundary", "adaptive"],
)
def test_ranks_and_threads_agree(dg, case):
    case = {**case, **OUTPUT}
    one = as_array(dg(case))
    others = [dg(case, ranks=n) for n in (2, 3, 4, 7)] + [dg(case, threads=2)]
    difference = max(np.abs(as_array(run) - one).max() for run in others)
    print(f"ranks and threads differ by {difference:.1e}")
    assert difference < 1e-12


@pytest.mark.parametrize("equation", long_unless(["acoustic"], EQUATIONS))
def test_every_variant_agrees_with_the_reference(dg, equation):
    names = [
        line.split()[0] for line in execute("dg_octree", "--list-variants").stdout.splitlines()
    ]
    assert len(names) > 5
    curved = custom(equation, "shell", ROUGH, degree=4, mesh={"refine": CORNER}, **medium(equation))
    for case in (curved, deck(equation, "unit", 1, 5, mesh={"refine": {"fractal": 1}})):
        states = [as_array(dg({**case, **OUTPUT}, "--variant", name)) for name in names]
        assert np.abs(np.array(states) - states[0]).max() < 1e-12


def test_a_restart_on_other_ranks_gives_the_same(dg, tmp_path):
    sources = [
        {"position": [0, 0.8, 0], "wavelet": {"ricker": {"frequency": 30}}, "amplitude": 1e-3}
    ]
    receivers = {"positions": [[0.7, 0.2, 0.1], [0, 0.7, 0.1], [0, 0, -1]]}
    case = adaptive("acoustic", sources=sources, receivers=receivers, time={"steps": 30}, **OUTPUT)
    case["accuracy"] = {"nodes_per_wavelength": 0}
    whole, out = dg(case), tmp_path / "pieces"
    stop = "--set=checkpoint.wall_limit=1e-6"
    dg(case, stop, out=out, ranks=2, status=75)
    for ranks in (7, 1, 3):
        dg(case, stop, "--restart", out=out, ranks=ranks, status=75)
    assert "degree" in dg(case, "--restart", "-N", 3, out=out, status=2).errors[0]
    assert "dt" in dg(case, "--restart", "--set=time.cfl=0.5", out=out, status=2).errors[0]
    saved = (out / "checkpoint.h5").read_bytes()
    with h5py.File(out / "checkpoint.h5", "r+") as file:
        file["octants"][3, 2] += 1
    assert "damaged" in dg(case, "--restart", out=out, status=2, ranks=2).errors[0]
    (out / "checkpoint.h5").write_bytes(saved)
    pieces = dg(case, "--restart", "--verify", out=out, ranks=4)
    assert results(pieces)["checksum"] == results(whole)["checksum"]
    assert np.array_equal(pieces.dataset("vy"), whole.dataset("vy"))
    assert np.abs(whole.dataset("vy")[:2]).max(axis=1).min() > 0


@pytest.mark.parametrize("problem", ["plane_wave", "custom"])
def test_a_blow_up_stops_with_status_3(dg, problem):
    case = custom("acoustic", "unit", ROUGH) if problem == "custom" else deck("acoustic", "unit")
    run = dg({**case, "time": {"steps": 100_000, "cfl": 8}, **OUTPUT}, status=3, ranks=2)
    assert "may be unstable" in run.stderr
    assert results(run)["steps"] < 1000
    assert not list(run.folder.glob("*.vtkhdf"))


def test_a_snapshot_is_a_grid_of_hexahedra(dg):
    case = deck("acoustic", "brick", 1, mesh={"trees": [2, 1, 1], "refine": {"fractal": 1}})
    run = dg({**case, "snapshots": {"every": 2}}, ranks=3)
    with h5py.File(run.folder / "snapshot_000000.vtkhdf") as file:
        grid = file["VTKHDF"]
        assert grid.attrs["Type"] == b"UnstructuredGrid"
        points, cells = grid["Points"][...], grid["Connectivity"][...].reshape(-1, 8)
        assert np.array_equal(grid["Offsets"], 8 * np.arange(grid["NumberOfCells"][0] + 1))
        assert grid["PointData/p"][...] == pytest.approx(
            np.sin(2 * np.pi * points.sum(axis=1)), abs=1e-13
        )
    edges = points[cells[:, [1, 3, 4]]] - points[cells[:, :1]]
    assert np.linalg.det(edges).sum() == pytest.approx(2)
    assert points[cells[:, 6]] == pytest.approx(points[cells[:, 0]] + edges.sum(axis=1))
    assert (run.folder / "snapshots.vtkhdf.series").read_text().count("snapshot_") == 4
