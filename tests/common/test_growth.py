import pytest
from programs import small_deck

PLASMA = {
    "grid": {"cells": [6, 5, 4], "size": [6e-7, 5e-7, 4e-7]},
    "species": [{"name": "e", "charge": -1, "mass": 1, "density": 1e24, "per_cell": 2}],
    "time": {"steps": 2},
}
WAVE = {"equation": "acoustic", "problem": "plane_wave", "degree": 2, "time": {"steps": 1}}
TOKAMAK = {
    "equilibrium": {"solovev": {"major_radius": 2, "minor_radius": 0.5, "field": 1}},
    "mesh": {"cells": 100},
    "particles": {"count": 30},
    "time": {"dt": 1e-9, "steps": 1},
}
GRID = {"kernel": "jacobi2d", "grid": {"points": [16, 9, 1]}, "time": {"steps": 2}}


@pytest.mark.parametrize(
    ("app", "deck", "size", "factor"),
    [
        ("iwave", small_deck(boundaries={"pml_points": 0}), "points", 12),
        ("fmm", {"particles": {"distribution": "uniform", "count": 500}}, "particles", 7),
        ("dg", WAVE | {"mesh": {"forest": "periodic", "level": 1}}, "elements", 6),
        ("dg", WAVE | {"mesh": {"forest": "brick", "trees": [2, 1, 1], "level": 0}}, "elements", 5),
        ("dg", WAVE | {"mesh": {"forest": "shell", "level": 0}}, "elements", 8),
        ("pic", PLASMA, "particles", 12),
        ("xgc", TOKAMAK, "particles", 5),
        ("idioms", GRID, "points", 12),
    ],
)
def test_work_grows_by_the_factor_at_the_same_resolution(request, app, deck, size, factor):
    run = request.getfixturevalue(app)
    small, large = (run(deck, f"--grow={n}", ranks=2).record["results"] for n in (1, factor))
    assert large[size] == factor * small[size]
    if "dt" in small and deck.get("mesh", {}).get("forest") != "shell":
        assert large["dt"] == pytest.approx(small["dt"], rel=1e-12)


def test_what_cannot_grow_says_so(dg_refused, fmm_refused, tmp_path):
    assert "power of 8" in dg_refused(WAVE | {"mesh": {"forest": "shell", "level": 0}}, "--grow=4")
    (tmp_path / "two.csv").write_text("x,y,z,q\n0,0,0,1\n1,1,1,1\n")
    assert "count" in fmm_refused({"particles": {"file": "two.csv"}}, "--grow=2")
