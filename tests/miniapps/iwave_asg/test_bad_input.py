"""Each mistake gets one message that names the cause, status 2, and no output."""

import re

import h5py
import numpy as np
import pytest
from programs import shot, small_deck

pytestmark = pytest.mark.parametrize("ranks", [1, 3])


def test_unknown_key(refused, ranks):
    message = refused(small_deck(boundaries={"pml_ponts": 5}), ranks=ranks)
    assert re.search(r"deck0.yaml:\d+: boundaries.pml_ponts: .* did you mean 'pml_points'", message)


def test_unstable_step_gives_a_limit_that_works(refused, iwave, ranks):
    deck = small_deck(scheme={"order": 4}, time={"steps": 500, "dt": 0.0025}, initial="noise")
    limit = float(re.search(r"the limit is (\S+) s", refused(deck, ranks=ranks))[1])
    assert limit == pytest.approx(10 / (2000 * np.sqrt(3) * 7 / 6), rel=1e-3)
    iwave(deck, "--set", f"time.dt={limit}")


def test_points_outside_the_grid(refused, ranks):
    message = refused(small_deck(sources=[shot([100, 181, 0], 20)]), ranks=ranks)
    assert (
        "sources[0].position: (100, 181, 0) is outside the grid, where y runs from 0 to 180"
        in message
    )
    assert "receivers.positions[0]" in refused(small_deck(receivers={"positions": [[-1, 0, 0]]}))


@pytest.mark.parametrize(("value", "shown"), [(np.nan, "NaN"), (0, "0"), (-5, "-5")])
def test_bad_value_in_a_model_file(refused, tmp_path, ranks, value, shown):
    density = np.full((23, 19, 21), 1800, "<f4")
    density[22, 3, 1] = density[20, 5, 7] = value
    density.tofile(tmp_path / "rho.bin")
    model = {"velocity": 2000, "density": {"file": "rho.bin", "format": "raw", "axes": "xyz"}}
    message = refused(small_deck(model=model), ranks=ranks)
    assert f"model.density: the value is {shown} at node [7, 5, 20]" in message
    assert "(70, 50, 200) m" in message


def test_formula_that_is_not_a_number(refused, ranks):
    model = {"velocity": {"formula": "2000 + sqrt(205 - z)"}, "density": 1800}
    assert "NaN at node [0, 0, 21]" in refused(small_deck(model=model), ranks=ranks)


@pytest.mark.parametrize("read", ["parallel", "broadcast"])
def test_model_file_of_the_wrong_shape_or_kind(refused, tmp_path, ranks, read):
    def message(**file):
        model = {"velocity": file, "density": 1800, "read": read}
        return refused(small_deck(model=model), ranks=ranks)

    with h5py.File(tmp_path / "vp.h5", "w") as file:
        file["velocity"] = np.full((21, 19, 23), 2000.0)
    np.full(1000, 2000, "<f4").tofile(tmp_path / "vp.bin")
    assert re.search("model.velocity: .*23 x 19 x 21.*21 x 19 x 23", message(file="vp.h5"))
    assert "did you mean '/velocity'" in message(file="vp.h5", dataset="velocty")
    assert re.search(
        "4000 bytes.*21 x 19 x 23.*36708", message(file="vp.bin", format="raw", axes="xyz")
    )
    assert "format: raw" in message(file="vp.bin")
    assert "No such file" in message(file="missing.h5")


def test_subdomains_thinner_than_the_halo(refused, ranks):
    ranks += 1
    thin = small_deck(
        grid={"points": [9, 9, 9], "spacing": [30, 30, 30]}, boundaries={"pml_points": 0}
    )
    assert re.search("thinner than the halo of 5.*1 rank", refused(thin, ranks=ranks))
    message = refused(thin, "--set", f"parallel.decomposition=[1, {ranks}, 1]", ranks=ranks)
    assert f"parallel.decomposition: {ranks} ranks along y" in message


def test_too_big_for_memory(refused, ranks):
    message = refused(small_deck(), "--set", "grid.points=[100000, 100000, 100000]", ranks=ranks)
    assert re.search(r"grid.points: .* needs 2\d(\.\d)? PB of memory", message)
    line = {"from": [0, 0, 0], "to": [9, 9, 9], "count": 100000}
    deck = small_deck(receivers={"lines": [line]}, time={"steps": 10**9})
    assert "100000 traces of 1000000001 samples" in refused(deck, ranks=ranks)


def test_warnings_come_once_and_are_recorded(iwave, ranks):
    deck = small_deck(
        boundaries={"free_surface": True, "pml_points": 5}, receivers={"positions": [[5, 5, 0]]}
    )
    run = iwave(deck, "--quiet", ranks=ranks)
    assert run.stderr.count("reflect up to about 3.5 %") == 1
    assert run.stderr.count("on the free surface, which has 1 receiver;") == 1
    assert run.stderr.splitlines() == [f"warning: {text}" for text in run.record["warnings"]]
    assert run.stdout == ""
    assert not run.dataset("pressure").any()
