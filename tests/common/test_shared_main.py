"""The command line, the run folder and the run record, through iwave_asg."""

import json
import re

import pytest
from conftest import runner
from decks import DECKS
from programs import ROOT, SERIAL, execute, small_deck


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("--help", "--dry-run"),
        ("--help-deck", "grid.origin  [m]  (default: [0, 0, 0])"),
        ("--list-variants", "reference "),
        ("--version", "(commit "),
    ],
)
def test_information_is_printed_once(option, text):
    run = execute("iwave_asg", option, ranks=2)
    assert (run.status, run.stderr) == (0, "")
    assert run.stdout == execute("iwave_asg", option).stdout
    assert text in run.stdout


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        (["--varient", "simd"], "did you mean '--variant'"),
        (["--variant", "fuzed"], "did you mean 'fused'"),
        (["--ranks", "4"], "--dry-run"),
        (["--set", "time.steps"], "KEY=VALUE"),
        (["other.yaml"], "one deck"),
    ],
)
def test_bad_command_lines(refused, options, cure):
    assert cure in refused(small_deck(), *options, ranks=2)


def test_the_record_is_complete_and_its_deck_repeats_the_run(iwave):
    run = iwave(small_deck(), ranks=2)
    record = run.record
    assert (record["format"], record["app"], record["ranks"]) == (1, "iwave_asg", 2)
    assert record["deck"]["scheme"] == {"order": 10, "precision": "single"}
    assert record["deck"]["time"]["dt"] == record["results"]["dt"]
    assert all(record["build"][key] for key in ("commit", "compiler", "flags"))
    assert all(record["build"]["libraries"][name] for name in ("mpi", "hdf5", "kokkos"))
    assert len(record["machine"]["binding"]["cores_of_ranks_on_first_node"]) == 2
    step = next(region for region in record["regions"] if region["path"] == "step")
    updates = 41 * 39 * 43 * 30
    assert record["fom"]["value"] == pytest.approx(updates / step["seconds"]["max"], rel=0.05)
    assert step["flops"] > 99 * updates
    assert run.stdout == (run.folder / "summary.txt").read_text()
    assert iwave(record["deck"]).record["results"]["checksum"] == record["results"]["checksum"]


@pytest.mark.parametrize(
    ("app", "deck"),
    [
        *DECKS.items(),
        ("pvfmm_vlist", DECKS["pvfmm_vlist"] | {"accuracy": 1e-4}),
        ("pvfmm_vlist", {"mode": "vlist", "tree": {"depth": 2}}),
        ("dg_octree", DECKS["dg_octree"] | {"time": {"end": 0.1}}),
    ],
)
def test_the_deck_in_any_record_repeats_its_run(app, deck, tmp_path):
    checksums = []
    for name in ("first", "second"):
        file, out = tmp_path / f"{name}.yaml", tmp_path / name
        file.write_text(json.dumps(deck))
        run = execute(app, file, "--out", out, folder=out)
        assert run.status == 0, run.stderr
        deck = run.record["deck"]
        checksums.append(run.record["results"]["checksum"])
    assert checksums[0] == checksums[1]


def test_a_run_is_replaced_only_on_request_and_only_by_a_valid_one(iwave):
    first = iwave(small_deck(snapshots={"interval": 0.03}))
    (first.folder / "notes.txt").write_text("mine")
    before = {file.name: file.read_bytes() for file in first.folder.iterdir()}
    (advice,) = iwave(small_deck(), out=first.folder, status=2).errors
    assert "--overwrite" in advice
    assert "--restart" not in advice
    iwave(small_deck(), "--overwrite", "--set", "time.dt=1", out=first.folder, status=2)
    assert {file.name: file.read_bytes() for file in first.folder.iterdir()} == before

    iwave(small_deck(), "--overwrite", out=first.folder)
    names = {file.name for file in first.folder.iterdir()}
    assert names == {"notes.txt", "run.json", "summary.txt", "traces.h5"}


def test_each_run_gets_a_new_folder_by_default(tmp_path):
    (tmp_path / "deck.yaml").write_text(json.dumps(small_deck()))
    for _ in range(2):
        assert execute("iwave_asg", "deck.yaml", cwd=tmp_path).status == 0
    assert len(list(tmp_path.glob("runs/iwave_asg-*/run.json"))) == 2


def test_a_folder_that_cannot_be_made_is_a_failure(iwave, tmp_path):
    (tmp_path / "file").touch()
    run = iwave(small_deck(), out=tmp_path / "file/run", status=1, ranks=2)
    assert len(run.errors) == 1
    assert "Not a directory" in run.errors[0]


def test_counters_are_counts_or_null_with_a_reason(iwave):
    run = iwave(small_deck(), "--events", "software,cycles,NO_SUCH_EVENT", ranks=2, threads=2)
    missing = run.record["missing_counters"]
    counters = next(r for r in run.record["regions"] if r["path"] == "setup")["counters"]
    assert len(counters) == 5
    assert "NO_SUCH_EVENT" in missing
    for event, count in counters.items():
        if event in missing:
            assert count is None
            assert run.stderr.count(f"{event} will not be counted: {missing[event]}") == 1
        else:
            assert count > 0


def test_dry_run_plans_the_flagship_within_30_bytes_a_point(iwave):
    uniform = "model={velocity: 4900, density: 2000}"
    run = iwave(
        ROOT / "inputs/seam.yaml", "--dry-run", "--ranks", "192", "--set", uniform, threads=2
    )
    assert re.search("(2 x 8 x 12|3 x 8 x 8) ranks", run.stdout)  # the latter with 512-bit vectors
    assert float(re.search(r"\((\S+) B per point\)", run.stdout)[1]) <= 30
    assert not run.folder.exists()


@pytest.mark.parametrize("deck", ["seam_small", "seam_strong", "seam_weak", "seam_survey"])
def test_shipped_decks_are_valid_and_draw_no_warning(iwave, deck):
    run = iwave(ROOT / f"inputs/{deck}.yaml", "--dry-run", "--ranks", "2", threads=2)
    assert run.stderr == ""
    assert "steps of" in run.stdout


def test_a_weak_scaling_grid_grows_with_the_ranks(iwave):
    deck = small_deck(grid={"points_per_rank": [21, 19, 23], "spacing": [10, 10, 10]})
    assert "63 x 57 x 69 points" in iwave(deck, "--dry-run", "--ranks", "27").stdout


def test_openmps_thread_count_wins_over_kokkos(iwave, monkeypatch):
    monkeypatch.setenv("KOKKOS_NUM_THREADS", "3")
    assert iwave(small_deck(), threads=1).record["threads"] == 1


def test_pinned_threads_keep_all_the_cores_of_their_rank(iwave, monkeypatch):
    free = iwave(small_deck(), threads=2)
    monkeypatch.setenv("OMP_PROC_BIND", "true")
    pinned = iwave(small_deck(), threads=2)
    cores = [
        run.record["machine"]["binding"]["cores_of_ranks_on_first_node"] for run in (free, pinned)
    ]
    assert cores[0] == cores[1]
    assert ("share cores" in pinned.stderr) == ("share cores" in free.stderr)


def test_only_a_build_without_threads_says_that_it_has_none(iwave):
    run = iwave(small_deck(), threads=2)
    assert run.record["threads"] == (1 if SERIAL else 2)
    assert ("OMP_NUM_THREADS has no effect" in run.stderr) == SERIAL


@pytest.mark.parametrize(
    ("app", "end", "step"),
    [
        ("iwave_asg", 0.01, 0.001),
        ("dg_octree", 0.01, 0.001),
        ("pic_deposit", 1e-16, 1e-17),
        ("xgc_push", 5e-7, 1e-9),
    ],
)
def test_an_end_that_is_set_replaces_the_decks_steps(tmp_path, app, end, step):
    run = runner(app, tmp_path)(DECKS[app], f"--set=time.end={end}", f"--set=time.dt={step}")
    assert run.record["results"]["steps"] == 10
