"""The self-test fails when the installation is broken. test_packages.py sees it pass."""

import shutil
import subprocess
import sys

import pytest
from programs import BIN, LAUNCHER, ROOT, environment


@pytest.fixture
def tree(tmp_path):
    """An installation of one miniapp."""
    for folder in ("bin", "share/ridgepoint", "work"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(BIN / "dg_octree", tmp_path / "bin")
    (tmp_path / "share/ridgepoint/launcher").write_text("\n".join(LAUNCHER.words))
    shutil.copy(BIN.parent / "share/ridgepoint/miniapp_names", tmp_path / "share/ridgepoint")
    return tmp_path


def script(file, text):
    file.write_text(f"#!/bin/bash\n{text}\n")
    file.chmod(0o755)
    return file


def selftest(tree, *options):
    places = {"RIDGEPOINT_BIN": str(tree / "bin"), "PYTHONPATH": str(ROOT / "tools/ridgepoint")}
    run = subprocess.run(
        [sys.executable, "-B", "-m", "ridgepoint", "selftest", *options],
        cwd=tree / "work",
        env=environment() | places | {"PATH": "/usr/bin:/bin"},
        capture_output=True,
        text=True,
    )
    assert not list((tree / "work").iterdir())
    return run


def failure(tree, *options):
    run = selftest(tree, *options)
    assert run.returncode == 3, run.stdout + run.stderr
    return next(
        line for line in run.stdout.splitlines() if "dg_octree" in line and "FAILED" in line
    )


def test_it_tests_the_miniapps_that_are_there(tree):
    run = selftest(tree, "--ranks=3")
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "2 passed, 0 failed"), run.stdout


def test_the_launcher_of_another_mpi_is_named(tree):
    foreign = script(tree / "foreign", 'if [[ $1 == -n ]]; then "${@:3}"; fi')
    (tree / "share/ridgepoint/launcher").write_text(f"{foreign}\n-n\n")
    assert "belongs to another MPI library" in failure(tree)


def test_a_wrong_answer_is_found(tree):
    real = (tree / "bin/dg_octree").rename(tree / "real")
    script(tree / "bin/dg_octree", f'exec {real} "$@" --set degree=3')
    assert "should be at most" in failure(tree)


def test_results_that_depend_on_the_ranks_are_found(tree):
    real = (tree / "bin/dg_octree").rename(tree / "real")
    script(tree / "bin/dg_octree", f'exec {real} "$@" --set time.steps=$((10 * OMP_NUM_THREADS))')
    assert "on one rank, but" in failure(tree)


def test_a_program_that_cannot_start_or_end_is_found(tree):
    script(tree / "bin/dg_octree", "echo 'dg_octree: error: no libp4est' >&2; exit 127")
    assert "no libp4est" in failure(tree)
    script(tree / "bin/dg_octree", "exec sleep 60")
    assert "has not ended in 1 s" in failure(tree, "--timeout=1")


def test_without_miniapps_it_says_where_to_get_them(tree):
    (tree / "bin/dg_octree").unlink()
    run = selftest(tree)
    assert (run.returncode, run.stdout) == (2, "")
    assert "pip installs only this tool" in run.stderr
    assert "scripts/setup" in run.stderr
