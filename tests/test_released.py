"""What an earlier release wrote opens, and its checkpoints end as they would have ended then."""

import csv
import json
import shutil

import h5py
import numpy as np
import pytest
from conftest import runner
from programs import execute, small_deck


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


def tool(*arguments):
    run = execute("ridgepoint", *arguments)
    assert run.status == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.parametrize("app", ["iwave_asg", "dg_octree", "pic_deposit", "xgc_push"])
def test_the_tool_reads_a_finished_run_and_the_machine(released, tmp_path, app):
    run, page = released / "whole" / app, tmp_path / "report.html"
    tool("report", run, "--machine", released / "machine.json", "--out", page)
    assert all(f">{title}<" in page.read_text() for title in ("Regions", "Rooflines", "Physics"))
    assert "+0.0%" in tool("compare", run, run)


def test_the_tool_reads_a_study(released):
    def rates():
        with (released / "study/results.csv").open() as file:
            return [(row["state"], float(row["fom"])) for row in csv.DictReader(file)]

    stored = rates()
    assert "2 done" in tool("study", "collect", released / "study")
    assert rates() == stored
    assert ">Scaling<" in (released / "study/report.html").read_text()


def test_overwrite_replaces_a_run_of_that_release_and_nothing_else(released, iwave):
    folder = released / "whole/iwave_asg"
    (folder / "snapshot_000500_keep.h5").touch()
    iwave(small_deck(), "--overwrite", out=folder)
    names = {file.name for file in folder.iterdir()}
    assert names == {"run.json", "summary.txt", "traces.h5", "snapshot_000500_keep.h5"}
