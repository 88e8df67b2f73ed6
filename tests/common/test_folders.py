"""A job owns its folder, removes only its own files, and can be killed at any moment."""

import fcntl
import itertools
import json
import os
import shutil
import signal
import subprocess
import threading
import time

import h5py
import pytest
from conftest import runner
from decks import DECKS
from programs import (
    BIN,
    LAUNCHER,
    command_line,
    environment,
    execute,
    long_case,
    long_unless,
    small_deck,
)

# What makes a run write its series and a checkpoint on the way.
SERIES = {
    "iwave_asg": {"checkpoint": {"every": 12}},
    "dg_octree": {"checkpoint": {"every": 2}, "snapshots": {"every": 2}, "time": {"steps": 4}},
    "pic_deposit": {"checkpoint": {"every": 2}, "diagnostics": {"energy_every": 1}},
    "xgc_push": {"checkpoint": {"every": 2}},
    "pvfmm_vlist": {},
    "stencil_idioms": {},
}
WITH_CHECKPOINTS = [app for app, keys in SERIES.items() if keys]


def write_deck(app, folder):
    (folder / "deck.yaml").write_text(json.dumps(DECKS[app] | SERIES[app]))
    return folder / "deck.yaml"


def start(app, *arguments, ranks=1):
    return subprocess.Popen(
        command_line(app, arguments, ranks),
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def results_in(folder):
    """Every file but the record and the summary, which have times in them."""
    found = {}
    for path in sorted(folder.rglob("[!.]*")):
        name = str(path.relative_to(folder))
        if h5py.is_hdf5(path):
            with h5py.File(path) as file:
                items = []
                file.visit(items.append)
                sets = [item for item in items if isinstance(file[item], h5py.Dataset)]
                found[name] = {item: file[item][...].tobytes() for item in sets}
        elif path.is_file():
            found[name] = None if name in ("run.json", "summary.txt") else path.read_bytes()
    return found


@pytest.mark.parametrize("pairs", [4, long_case(50)])
@pytest.mark.parametrize("app", ["iwave_asg", "pic_deposit"])
def test_of_two_jobs_in_one_folder_one_is_refused(app, pairs, tmp_path):
    """Every other pair finds the lock of a killed job, which both try to take over."""
    deck = write_deck(app, tmp_path)
    lengths = [["--set", f"time.steps={steps}"] for steps in (30, 40)]
    for n, length in enumerate(lengths):
        assert execute(app, deck, *length, "--out", tmp_path / f"alone{n}").status == 0
    stale = lock_of_a_killed_job(tmp_path)
    for pair in range(pairs):
        out = tmp_path / f"raced{pair}"
        if pair % 2:
            out.mkdir()
            shutil.copy(stale, out)
        jobs = [start(app, deck, *length, "--out", out) for length in lengths]
        messages = [job.communicate()[1] for job in jobs]
        statuses = [job.returncode for job in jobs]
        assert sorted(statuses) == [0, 2], messages
        assert any(w in messages[statuses.index(2)] for w in ("in use by", "already holds a run"))
        assert results_in(out) == results_in(tmp_path / f"alone{statuses.index(0)}")


def endless_job(folder, out):
    deck = folder / "endless.yaml"
    deck.write_text(json.dumps(DECKS["xgc_push"] | {"time": {"dt": 1e-9, "steps": 10**8}}))
    job = start("xgc_push", deck, "--out", out)
    while not (out / ".written").exists():
        assert job.poll() is None
        time.sleep(0.01)
    return job


def lock_of_a_killed_job(folder):
    with endless_job(folder, folder / "killed") as job:
        job.kill()
    return folder / "killed/.ridgepoint.lock"


def test_no_option_takes_a_folder_from_a_living_job(iwave, tmp_path):
    out = tmp_path / "out"
    with endless_job(tmp_path, out) as job:
        try:
            for option in ("--overwrite", "--restart"):
                run = iwave(DECKS["iwave_asg"], option, out=out, status=2, ranks=2)
                assert f"in use by another job (process {job.pid} on" in run.errors[0]
        finally:
            job.send_signal(signal.SIGUSR1)
            job.communicate()
    assert job.returncode == 75
    assert not (out / ".ridgepoint.lock").exists()


@pytest.mark.parametrize("is_alive", [True, long_case(False)])
def test_a_job_on_another_node_is_known_by_its_heartbeat(xgc, tmp_path, is_alive):
    def beat():
        for count in itertools.count():
            (tmp_path / ".ridgepoint.lock").write_text(f"node7 41 another-boot 5\n{count}\n")
            if not is_alive or done.wait(0.3):
                return

    done = threading.Event()
    (tmp_path / ".ridgepoint.lock").write_text("node7 41 another-boot 5\n0\n")
    (heart := threading.Thread(target=beat)).start()
    try:
        run = xgc(DECKS["xgc_push"], out=tmp_path, status=2 if is_alive else 0)
    finally:
        done.set()
        heart.join()
    assert ("in use by another job" in run.stderr) == is_alive


def test_overwrite_removes_only_what_the_run_wrote(pic, tmp_path):
    out = pic(DECKS["pic_deposit"] | {"time": {"steps": 6}}).folder
    theirs = ["openpmd/step_000020_keep.h5", "openpmd/step_000021.h5", "trace.json", "notes.txt"]
    for name in [*theirs, "openpmd/step_000003.h5"]:
        (out / name).write_text("mine")
    pic(DECKS["pic_deposit"], "--overwrite", "--set=output.every=3", out=out)
    assert not (out / "openpmd/step_000006.h5").exists()
    assert h5py.is_hdf5(out / "openpmd/step_000003.h5")
    for name in [*theirs, "openpmd/step_000003.h5.kept"]:
        assert (out / name).read_text() == "mine"


def test_a_locked_checkpoint_is_not_called_damaged(pic):
    out = pic(DECKS["pic_deposit"], "--set=checkpoint.wall_limit=1e-6", status=75).folder
    with (out / "checkpoint.h5").open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        (error,) = pic(DECKS["pic_deposit"], "--restart", out=out, status=2, ranks=2).errors
    assert "locked by another program" in error
    assert "damaged" not in error
    pic(DECKS["pic_deposit"], "--restart", out=out)


def test_ranks_that_see_different_folders_are_refused(tmp_path):
    """Each rank starts in a folder of its own, as on the scratch disks of two nodes."""
    deck = write_deck("pic_deposit", tmp_path)
    wrapper = "sh", "-c", 'mkdir -p $$/out && cd $$ && exec "$@"', "sh"
    command = [*LAUNCHER.start(2), *wrapper, BIN / "pic_deposit", deck, "--out", "out"]
    run = subprocess.run(
        command, cwd=tmp_path, env=environment(), capture_output=True, text=True, timeout=60
    )
    assert run.returncode == 2
    assert "does not see the same folder 'out'" in run.stderr


def killed_at(change, app, deck, out, *options):
    """Kills the job just before that rename or removal. Returns whether it came so far."""
    planted = {
        "LD_PRELOAD": str(BIN.parent / "tests/libplanted_fault.so"),
        "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0",
        "FAULT": "crash",
        "FAULT_FOLDER": str(out),
        "FAULT_COUNT": str(change),
    }
    command = command_line(app, [deck, "--out", out, *options], 1)
    run = subprocess.run(command, env=environment() | planted, capture_output=True, text=True)
    assert run.returncode in (0, -signal.SIGKILL), run.stderr
    return run.returncode != 0


@pytest.mark.parametrize("begin", long_unless(["restart"], ["new", "restart", "overwrite"]))
@pytest.mark.parametrize("app", SERIES)
def test_a_job_killed_at_any_stage_is_finished_or_restartable(app, begin, tmp_path):
    miniapp, deck = runner(app, tmp_path), write_deck(app, tmp_path)
    whole = miniapp(deck).folder
    again = "--restart" if app in WITH_CHECKPOINTS else "--overwrite"
    before, options = whole, ["--overwrite"]
    if begin == "restart" and app in WITH_CHECKPOINTS:
        before = miniapp(deck, "--set=checkpoint.wall_limit=1e-6", status=75).folder
        options = ["--restart"]
    for change in itertools.count(1):
        out = tmp_path / f"killed{change}"
        if begin != "new":
            shutil.copytree(before, out)
        if not killed_at(change, app, deck, out, *options):
            break
        record = out / "run.json"
        is_finished = record.exists() and json.loads(record.read_text())["status"] == 0
        if not is_finished or (out / "checkpoint.h5").exists():
            miniapp(deck, again, out=out)
        assert results_in(out) == results_in(whole), change
    assert change > 4


def test_overwrite_keeps_files_that_only_have_the_names_of_a_run(dg, iwave, tmp_path):
    out, theirs = tmp_path / "out", ["checkpoint.h5", "snapshot_000777.vtkhdf", "traces.h5.partial"]
    out.mkdir()
    for name in theirs:
        (out / name).write_text("mine")
    dg(DECKS["dg_octree"], "--overwrite", "--set=snapshots.final=true", out=out)
    assert [(out / name).read_text() for name in theirs] == 3 * ["mine"]
    iwave(DECKS["iwave_asg"], "--overwrite", out=out)
    assert [file.name for file in out.glob("*.vtkhdf*")] == ["snapshot_000777.vtkhdf"]
    assert (out / "checkpoint.h5").read_text() == "mine"


def test_overwrite_clears_a_subfolder_that_is_a_link(pic, tmp_path):
    for name in ("out", "scratch"):
        (tmp_path / name).mkdir()
    (tmp_path / "out/openpmd").symlink_to(tmp_path / "scratch")
    pic(DECKS["pic_deposit"], "--set=time.steps=6", out=tmp_path / "out")
    pic(DECKS["pic_deposit"], "--set=time.steps=2", "--overwrite", out=tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "scratch")) == ["step_000000.h5", "step_000002.h5"]


@pytest.mark.parametrize("app", ["dg_octree", "pic_deposit"])
def test_a_shorter_restart_leaves_no_later_steps(app, tmp_path):
    miniapp, deck = runner(app, tmp_path), write_deck(app, tmp_path)
    out = miniapp(deck, "--set=time.steps=9", "--set=checkpoint.wall_limit=1e-6", status=75).folder
    early = (out / "checkpoint.h5").read_bytes()
    miniapp(deck, "--set=time.steps=9", "--restart", out=out)
    (out / "checkpoint.h5").write_bytes(early)
    miniapp(deck, "--set=time.steps=5", "--restart", out=out)
    assert results_in(out) == results_in(miniapp(deck, "--set=time.steps=5").folder)


def test_ranks_that_see_different_models_are_refused(tmp_path):
    model = {"velocity": {"file": "vp", "format": "raw", "shape": [1, 1, 23]}, "density": 1000}
    (tmp_path / "deck.yaml").write_text(json.dumps(DECKS["iwave_asg"]))
    wrapper = "sh", "-c", 'mkdir $$ && cd $$ && printf "%090dDD" $$ >vp && exec "$@"', "sh"
    command = [*LAUNCHER.start(2), *wrapper, BIN / "iwave_asg", tmp_path / "deck.yaml"]
    command += ["--out", tmp_path / "out", f"--set=model={json.dumps(model)}"]
    run = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert "does not see the same file" in run.stderr


@pytest.mark.parametrize(
    "hints", ["cb_nodes", "cb_nodes=2;striping_factor=4", "striping_unit=4M", "cb_nodes=0"]
)
def test_a_malformed_hint_for_mpi_io_is_refused_before_the_run(refused, monkeypatch, hints):
    monkeypatch.setenv("RIDGEPOINT_IO_HINTS", hints)
    assert "RIDGEPOINT_IO_HINTS" in refused(small_deck(), ranks=2)


def test_a_large_dataset_begins_on_a_stripe(iwave, monkeypatch):
    monkeypatch.setenv("RIDGEPOINT_IO_HINTS", "cb_nodes=1, striping_unit=1000")
    line = {"from": [0, 50, 50], "to": [200, 50, 50], "count": 200}
    run = iwave(small_deck(receivers={"lines": [line]}), ranks=2)
    with h5py.File(run.folder / "traces.h5") as file:
        assert file["pressure"].nbytes >= 16_000
        assert file["pressure"].id.get_offset() % 1000 == 0
