"""Profiles of a program whose times are known."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from pages import HOSTILE, in_browser, rows
from programs import BIN, ROOT, execute
from sampling import compiled, profiled, sampling_is_allowed
from tool import refusal, results

SOURCE = ROOT / "tests/tools/sources/shares.c"
SLOW_TO_LOAD = """__attribute__((constructor)) void spin(void) {
  for (volatile long n = 0; n < 500000000; ++n) {}
}
"""
pytestmark = sampling_is_allowed


@pytest.fixture(scope="module")
def shares(tmp_path_factory):
    return compiled(SOURCE, tmp_path_factory.mktemp("program") / "shares", "-g", "-fopenmp")


@pytest.fixture(scope="module")
def mpi_shares(tmp_path_factory):
    program = tmp_path_factory.mktemp("program") / "shares"
    return compiled(SOURCE, program, "-g", "-fopenmp", "-DWITH_MPI", compiler="mpicc")


def test_known_shares_of_functions_loops_and_lines(tmp_path, shares):
    run, profile = profiled(tmp_path / "p", shares, "serial", 2)
    own = json.loads(run.stdout)
    expected = {name: seconds / sum(own.values()) for name, seconds in own.items()}
    found = {row["name"]: row["share"] for row in profile["functions"][:3]}
    assert found == pytest.approx(expected, abs=0.03)
    assert profile["functions"][0]["path"] == ["main", "timed", "heavy"]
    line = next(
        n
        for n, text in enumerate(SOURCE.read_text().splitlines(), 1)
        if "the loop of heavy" in text
    )
    for first in (profile["loops"][0], profile["lines"][0]):
        assert (first["file"], first["line"]) == (str(SOURCE), line)
        assert first["share"] == pytest.approx(expected["heavy"], abs=0.03)
    assert sorted(file.name for file in (tmp_path / "p").iterdir()) == [
        "profile.json",
        "report.html",
    ]


@pytest.mark.parametrize("launcher_first", [False, True])
def test_an_imbalance_on_four_ranks_is_blamed_on_its_function(tmp_path, mpi_shares, launcher_first):
    _, profile = profiled(
        tmp_path, mpi_shares, "ranks", 1.5, ranks=4, launcher_first=launcher_first
    )
    worst = profile["blame"][0]
    assert (worst["kind"], worst["path"]) == ("mpi", ["main", "planted"])
    assert {thread["rank"] for thread in profile["threads"]} == {0, 1, 2, 3}
    waits = next(row for row in profile["functions"] if row["name"] == "MPI_Barrier")
    assert waits["path"] == ["main", "MPI_Barrier"]
    for rank in (1, 2):
        page = tmp_path / "page.html"
        assert execute("ridgepoint", "report", tmp_path, "--rank", rank, "--out", page).status == 0
        names = [row["function"] for row in rows(page.read_text(), "functions")]
        assert ("planted" in names) == (rank == 2)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="this needs two cores")
@pytest.mark.parametrize("mode", ["threads", "ends"])
def test_serial_code_is_blamed_for_sleep_and_for_the_loss_of_scaling(tmp_path, shares, mode):
    """Half the work is serial. On two cores, a third of the core time is therefore lost."""
    profiled(tmp_path / "one", shares, mode, 1.5, threads=1)
    _, profile = profiled(tmp_path / "two", shares, mode, 1.5, threads=2)
    assert (profile["blame"][0]["kind"], profile["blame"][0]["name"]) == ("openmp", "lonely")
    paths = {row["name"]: row["path"] for row in profile["functions"]}
    assert paths["even"] == ["main", "even"]
    loss = results("compare", tmp_path / "two", tmp_path / "one")
    assert (loss["cores"], loss["paths"][0]["path"]) == ([1, 2], ["main", "lonely"])
    assert "On 1 core" in execute("ridgepoint", "compare", *[tmp_path / "one"] * 2).stdout


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests then run without privileges")
def test_an_ordinary_user_can_sample(tmp_path, shares):
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", BIN / "ridgepoint"]
    words = ["profile", "--out", tmp_path, "--", shares, "serial", "0.5"]
    run = subprocess.run([*unprivileged, *words], capture_output=True, text=True)
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) > 2 and run.returncode:
        assert "sysctl kernel.perf_event_paranoid=2" in run.stderr
    else:
        assert "main > timed > heavy" in run.stderr


def test_a_rank_that_has_finished_still_waits(tmp_path, mpi_shares):
    _, profile = profiled(tmp_path, mpi_shares, "output", 1.5, ranks=2)
    assert (profile["blame"][0]["name"], profile["cores"]) == ("lonely", 2)


def test_a_library_is_not_taken_for_the_systems_by_its_name(tmp_path):
    for name in ("libcfd.so", "libmpi_helpers.so"):
        library = compiled(SOURCE, tmp_path / name, "-shared", "-fPIC", "-fopenmp")
        program = compiled(library, tmp_path / "shares")
        states = profiled(tmp_path / f"p{name}", program, "threads", 0.5)[1]["states"]
        assert states["mpi"] + states["openmp"] < 0.1 * states["work"]


def test_loading_mpi_is_not_taken_for_waiting(tmp_path):
    (source := tmp_path / "ucs.c").write_text(SLOW_TO_LOAD)
    library = compiled(source, tmp_path / "libucs.so", "-shared", "-fPIC")
    program = compiled(SOURCE, tmp_path / "shares", "-fopenmp", "-Wl,--no-as-needed", library)
    states = profiled(tmp_path / "p", program, "serial", 0.1)[1]["states"]
    assert states["mpi"] < 0.1 * states["mpi_start"]


def test_the_profile_of_a_killed_job_can_be_finished(tmp_path, shares):
    script = f"{shares} serial 0.5; kill -KILL $PPID"
    assert (
        execute("ridgepoint", "profile", "--out", tmp_path, "--", "sh", "-c", script).status == -9
    )
    assert "is not finished" in refusal("report", tmp_path)
    assert "is not finished" in refusal("profile", "--out", tmp_path, "--", "true")
    time.sleep(2)  # for perf to see that the command has gone
    assert execute("ridgepoint", "profile", "--out", tmp_path).status == 0
    assert json.loads((tmp_path / "profile.json").read_text())["functions"][0]["name"] == "heavy"


def test_output_input_and_status_are_the_commands_own(tmp_path):
    script = "cat; echo complaint >&2; exit 7"
    run, profile = profiled(tmp_path / "a", "sh", "-c", script, status=7)
    assert (run.stdout, run.stderr.splitlines()[0], profile["status"]) == ("", "complaint", 7)
    profiled(tmp_path / "b", "sh", "-c", "kill -SEGV $$", status=128 + 11)
    assert "add --overwrite" in refusal("profile", "--out", tmp_path / "a", "--", "true")
    assert "no program 'nonesuch'" in refusal("profile", "--out", tmp_path / "c", "--", "nonesuch")
    assert "give the command" in refusal("profile", "--out", tmp_path / "c")


def test_it_says_what_to_do_without_lines_or_symbols(tmp_path):
    program = compiled(SOURCE, tmp_path / "shares", "-fopenmp")
    run, profile = profiled(tmp_path / "a", program, "serial", 0.3)
    assert ("add -g" in run.stderr, profile["functions"][0]["name"]) == (True, "heavy")
    subprocess.run(["strip", program], check=True)
    assert "do not strip it" in profiled(tmp_path / "b", program, "serial", 0.3)[0].stderr


def test_it_says_what_to_do_without_permission_and_does_not_run(tmp_path, monkeypatch):
    perf = tmp_path / "perf"
    perf.write_text("#!/bin/sh\necho 'Consider adjusting perf_event_paranoid' >&2; exit 255\n")
    perf.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    message = refusal("profile", "--out", tmp_path / "p", "--", "touch", tmp_path / "ran")
    assert "sysctl kernel.perf_event_paranoid=2" in message
    assert not (tmp_path / "ran").exists()


def test_names_stay_text_in_the_flame_graph(tmp_path, shares):
    program = shutil.copy(shares, tmp_path / "a (b) c")
    profiled(tmp_path / "p", program, "serial", 0.3, HOSTILE)
    file = tmp_path / "p/profile.json"
    file.write_text(file.read_text().replace('"heavy"', json.dumps(HOSTILE)))
    assert execute("ridgepoint", "report", file, "--out", tmp_path / "r.html").status == 0
    shown = in_browser((tmp_path / "r.html").read_text(), tmp_path)
    assert (shown["scripts"], shown["outside"]) == (0, [])
    assert shown["text"].index(HOSTILE, shown["text"].index("Each box")) < shown["text"].index(
        "Shares are of"
    )
