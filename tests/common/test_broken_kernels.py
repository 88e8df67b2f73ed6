"""A kernel that is wrong fails under default settings, and is never ranked."""

import json

import pytest
from conftest import runner
from decks import DECKS
from programs import BIN, execute, small_deck

PLUGIN = ("--plugin", BIN.parent / "tests/libbroken_kernels.so")


@pytest.mark.parametrize(("variant", "ranks"), [("empty", 1), ("slightly_wrong", 2)])
@pytest.mark.parametrize("app", DECKS)
def test_it_ends_with_status_3_and_leaves_no_results(tmp_path, app, variant, ranks):
    run = runner(app, tmp_path)(DECKS[app], *PLUGIN, "--variant", variant, status=3, ranks=ranks)
    assert len(run.errors) == 1
    assert "differ from those of the 'reference' variant" in run.errors[0]
    assert run.record["status"] == 3
    assert {file.name for file in run.folder.iterdir()} == {"run.json", "summary.txt"}


def test_it_does_not_replace_a_good_checkpoint(iwave):
    folder = iwave(small_deck(), "--set=checkpoint.wall_limit=1e-9", status=75).folder
    before = (folder / "checkpoint.h5").read_bytes()
    options = "--variant=slightly_wrong", "--restart", "--set=checkpoint.every=1"
    iwave(small_deck(), *PLUGIN, *options, out=folder, status=3)
    assert (folder / "checkpoint.h5").read_bytes() == before


@pytest.mark.parametrize("app", DECKS)
def test_variants_and_ranks_give_one_answer_and_another_input_does_not(tmp_path, app):
    miniapp = runner(app, tmp_path)
    a, b = miniapp(DECKS[app], "--variant=reference"), miniapp(DECKS[app], ranks=2)
    compared = execute("ridgepoint", "compare", "--tolerance=100", a.folder, b.folder)
    assert (compared.status, "DIFFERENT" in compared.stdout) == (0, False), compared.stdout

    # As if a file that the deck names had changed.
    change = {
        "iwave_asg": "model.density=1900",
        "pvfmm_vlist": "particles.seed=2",
        "dg_octree": "material.speed=1.01",
        "pic_deposit": "species.0.thermal=0.1",
        "xgc_push": "particles.seed=2",
        "stencil_idioms": "seed=2",
    }
    other = miniapp(DECKS[app], "--set", change[app])
    (other.folder / "run.json").write_text(json.dumps(other.record | {"deck": a.record["deck"]}))
    compared = execute("ridgepoint", "compare", "--tolerance=100", a.folder, other.folder)
    assert (compared.status, compared.stdout.split()[:2]) == (3, ["DIFFERENT", "ANSWERS"])


def test_a_fault_that_the_sample_misses_is_not_ranked(iwave, tmp_path):
    runs = tmp_path / "runs"
    iwave(small_deck(), "--variant=simd", out=runs / "good")
    other_output = "--set=receivers.record=[vz]"
    iwave(small_deck(), *PLUGIN, "--variant=wrong_when_large", other_output, out=runs / "bad")
    assert execute("ridgepoint", "report", runs, "--out", tmp_path / "report.html").status == 0
    page = (tmp_path / "report.html").read_text()
    assert f"{runs}/bad (wrong_when_large, 1 x 1) gave a different answer" in page
    assert "times as fast" not in page
    iwave(small_deck(), *PLUGIN, "--variant=wrong_when_large", "--verify", status=3)
