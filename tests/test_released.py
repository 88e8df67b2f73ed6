"""Checkpoints that an earlier release wrote end as they would have ended then."""

import json
import shutil

import h5py
import numpy as np
import pytest
from conftest import runner


@pytest.fixture
def released(reference, tmp_path):
    return shutil.copytree(
        reference.parent / "released/format1", tmp_path / "released", copy_function=shutil.copyfile
    )


@pytest.mark.parametrize("app", ["iwave_asg", "dg_octree", "pic_deposit", "xgc_push"])
def test_a_stopped_run_goes_on_to_its_results(released, tmp_path, app):
    miniapp, deck, folder = (
        runner(app, tmp_path),
        released / f"{app}.yaml",
        released / "stopped" / app,
    )
    run = miniapp(deck, "--restart", out=folder)
    expected = json.loads((released / "whole" / app / "run.json").read_text())["results"]
    for name in expected.keys() & {"steps", "dt", "energy", "energy_final", "energy_error"}:
        assert run.record["results"][name] == pytest.approx(expected[name], rel=1e-5, abs=0), name
    for file in (released / "whole" / app).glob("*.h5"):
        with h5py.File(file) as old:
            for name, values in old.items():
                if isinstance(values, h5py.Dataset):
                    scale = np.nanmax(np.abs(values[...]))
                    np.testing.assert_allclose(
                        run.dataset(name, file.name), values[...], rtol=0, atol=1e-5 * scale
                    )
    miniapp(deck)
