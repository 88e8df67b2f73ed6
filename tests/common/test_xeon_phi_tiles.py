"""Tiles follow Knights Landing's L2, which two cores share, and never its MCDRAM."""

import json

import pytest
from decks import DECKS
from programs import execute

CORES = "l1d:2(size=32KiB) core:1 pu:4"
FLAT = f"package:1 l2:34(size=1MiB) {CORES}"
CACHE_MODE = f"package:1 l3:1(size=16GiB) l2:34(size=1MiB) {CORES}"
OWN_HALVES = "package:1 l2:68(size=512KiB) l1d:1(size=32KiB) core:1 pu:4"
LARGER = "package:1 l2:68(size=8MiB) l1d:1(size=32KiB) core:1 pu:4"
NO_FILES = ["--set=output=null"]


@pytest.mark.parametrize(
    ("app", "options"),
    [
        ("iwave_asg", ["--set=grid.points=[60,80,20]", "--set=scheme.order=4"]),
        ("pic_deposit", [*NO_FILES, "--set=grid.cells=[32,32,32]", "--set=species.0.per_cell=4"]),
        ("pic_deposit", [*NO_FILES, "--set=grid.cells=[64,64,8]"]),  # sparse tiles hold few planes
        ("stencil_idioms", ["--set=grid.points=[512,512,4]"]),
        ("stencil_idioms", ["--set=grid.points=[128,128,8]", "--set=kernel=wave25"]),
    ],
)
def test_tiles_are_those_for_half_of_l2(app, options, monkeypatch, tmp_path):
    (tmp_path / "a.yaml").write_text(json.dumps(DECKS[app]))

    def plan(topology):
        monkeypatch.setenv("HWLOC_SYNTHETIC", topology)
        one_step = ["--set=time.steps=1", "--out", tmp_path / "run", "--overwrite"]
        run = execute(app, tmp_path / "a.yaml", *one_step, *options, folder=tmp_path / "run")
        assert run.status == 0, run.stderr
        return run.record["deck"].get("tiles") or run.record["deck"]["parallel"]["tile"]

    assert plan(FLAT) == plan(CACHE_MODE) == plan(OWN_HALVES) != plan(LARGER)
