"""When the machine lets a job down, it ends with a message, and no file is left half written."""

import io
import json
import os
import shutil
import signal
import subprocess
import time

import h5py
import pytest
from decks import DECKS
from programs import BIN, LAUNCHER, command_line, environment, execute, long_case
from ridgepoint.launcher import HYDRA, family_of

RANKS = 3
LOOP = {app: "evaluate" if app == "pvfmm_vlist" else "step" for app in DECKS}
PRIVATE = ["unshare", "--map-root-user", "--mount"]


def files_in(folder):
    return {
        str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("[!.]*") if f.is_file()
    }


def datasets_in(data):
    with h5py.File(io.BytesIO(data)) as file:
        names = []
        file.visit(names.append)
        return {n: file[n][...].tobytes() for n in names if isinstance(file[n], h5py.Dataset)}


@pytest.fixture(scope="module", params=DECKS)
def good(request, tmp_path_factory):
    """A miniapp, its deck, and the files of a run in which nothing goes wrong."""
    app, folder = request.param, tmp_path_factory.mktemp("good")
    deck = folder / "deck.yaml"
    deck.write_text(json.dumps(DECKS[app]))
    assert execute(app, deck, "--out", folder / "run", ranks=RANKS).status == 0
    return app, deck, files_in(folder / "run")


def assert_nothing_looks_complete_but_is_not(folder, whole):
    found = {name: data for name, data in files_in(folder).items() if ".partial" not in name}
    assert not found.keys() & {"run.json", "summary.txt"}
    for name, data in found.items():
        is_a_list_so_far = name.endswith((".series", ".xdmf", ".csv"))
        assert is_a_list_so_far or datasets_in(data) == datasets_in(whole[name]), name


@pytest.mark.parametrize("fault", ["error", "kill"])
@pytest.mark.parametrize(("rank", "place"), [(2, "loop"), long_case(0, "write"), (1, "write")])
def test_a_fault_on_one_rank_ends_the_job(good, fault, rank, place, tmp_path):
    app, deck, whole = good
    library = str(BIN.parent / "tests/libplanted_fault.so")
    planted = {"FAULT": fault, "FAULT_RANK": str(rank)}
    if place == "loop":
        planted |= {"KOKKOS_PROFILE_LIBRARY": library, "FAULT_REGION": LOOP[app]}
    else:
        planted |= {
            "LD_PRELOAD": library,
            "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0",
        }
    command = command_line(app, [deck, "--out", tmp_path], RANKS)
    run = subprocess.run(
        command, env=environment() | planted, capture_output=True, text=True, timeout=60
    )
    if fault == "error":
        (error,) = [line for line in run.stderr.splitlines() if ": error" in line]
        assert (f"on rank {rank}: a planted fault" if place == "loop" else "cannot write") in error
        assert run.returncode == 1
    elif family_of(LAUNCHER.words[0]) is HYDRA:
        assert run.returncode == 9
        assert "Killed (signal 9)" in run.stdout + run.stderr
    else:
        assert run.returncode == 128 + 9
        assert f"rank {rank} with PID" in run.stdout + run.stderr
    assert_nothing_looks_complete_but_is_not(tmp_path, whole)


@pytest.mark.parametrize(
    ("app", "endless"),
    [("pvfmm_vlist", "evaluations=1000000"), ("stencil_idioms", "time.steps=1000000000")],
)
def test_sigterm_ends_a_miniapp_that_keeps_no_checkpoints(app, endless, tmp_path):
    deck, out = tmp_path / "deck.yaml", tmp_path / "out"
    deck.write_text(json.dumps(DECKS[app]))
    command = command_line(app, [deck, "--out", out, "--set", endless], 1)
    with subprocess.Popen(command, env=environment()) as job:
        try:
            while not out.exists() and job.poll() is None:
                time.sleep(0.05)
            job.terminate()
            assert job.wait(timeout=60) == -signal.SIGTERM
        finally:
            job.kill()
    assert not (out / "run.json").exists()


def on_a_disk(options, app, deck, tmp_path):
    """Runs on a file system of its own, and copies what is left there to `saved`."""
    if not shutil.which("unshare") or subprocess.run([*PRIVATE, "true"]).returncode != 0:
        pytest.skip("mount namespaces are not available")
    disk, saved = tmp_path / "disk", tmp_path / "saved"
    disk.mkdir()
    script = 'mount -t tmpfs -o "$1" none "$2" && "${@:4}"; s=$?; cp -r "$2" "$3"; exit $s'
    job = command_line(app, [deck, "--out", disk], RANKS)
    command = [*PRIVATE, "bash", "-c", script, "bash", options, disk, saved, *job]
    run = subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=120)
    assert run.returncode == 1, run.stderr
    (error,) = [line for line in run.stderr.splitlines() if ": error" in line]
    return error, saved


def test_a_folder_that_cannot_be_written_to(good, tmp_path):
    error, saved = on_a_disk("ro", *good[:2], tmp_path)
    assert "Read-only file system" in error
    assert not list(saved.iterdir())


@pytest.mark.parametrize("share", [long_case(0.01), 0.6])
def test_a_full_disk(good, share, tmp_path):
    app, deck, whole = good
    size = max(int(share * sum(map(len, whole.values()))), os.sysconf("SC_PAGESIZE"))
    error, saved = on_a_disk(f"size={size}", app, deck, tmp_path)
    assert "No space left on device" in error
    assert not list(saved.rglob("*.partial*"))
    assert_nothing_looks_complete_but_is_not(saved, whole)


def test_a_disk_that_has_room_for_all_but_the_last_file(good, tmp_path):
    app, deck, whole = good
    folders = {os.path.dirname(name) for name in whole}
    error, saved = on_a_disk(f"nr_inodes={len(whole) + len(folders) - 1}", app, deck, tmp_path)
    assert "No space left on device" in error
    assert_nothing_looks_complete_but_is_not(saved, whole)
