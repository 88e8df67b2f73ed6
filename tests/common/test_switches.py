"""Configuring: a miniapp that is left out takes its libraries with it, and all that is missing is
named at once."""

import re
import subprocess

import pytest
from decks import DECKS
from installed import same_toolchain
from programs import ROOT, long_unless

NEEDS = {
    "iwave_asg": {"segyio"},
    "pvfmm_vlist": {"fftw3", "LAPACK"},
    "dg_octree": {"p4est", "segyio"},
    "pic_deposit": {"fftw3"},
}


def configure(folder, *options):
    command = ["cmake", "-S", ROOT, "-B", folder, *same_toolchain(), *options]
    return subprocess.run(command, capture_output=True, text=True)


def folders_compiled(folder):
    files = re.findall(r'"file": "(.*)"', (folder / "compile_commands.json").read_text())
    parts = (file.removeprefix(str(folder)).removeprefix(str(ROOT)).split("/") for file in files)
    return {part[2] if part[1] == "miniapps" else part[1] for part in parts}


@pytest.mark.parametrize("app", long_unless(["pvfmm_vlist"], DECKS))
def test_one_miniapp_looks_for_its_own_libraries_alone(app, tmp_path):
    assert configure(tmp_path, f"-DRIDGEPOINT_MINIAPPS={app}").returncode == 0
    cache = (tmp_path / "CMakeCache.txt").read_text()
    sought = {name for name in set().union(*NEEDS.values()) if re.search(f"^{name}_", cache, re.M)}
    assert sought == NEEDS.get(app, set())
    assert folders_compiled(tmp_path) & {*DECKS, "tests", "exercises"} == {app}


def test_one_message_names_all_that_is_missing_and_its_switches_work(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "LAPACK", "GTest")]
    hidden += [f"-D{name}_LIBRARY=OFF" for name in ("p4est", "fftw3", "segyio")]
    run = configure(tmp_path, "-DRIDGEPOINT_TESTS=ON", *hidden)
    assert (run.returncode, run.stderr.count("CMake Error")) == (1, 1)
    missing = re.findall(r"\* (\w+).*; (.*)", run.stderr)
    assert [name for name, _ in missing] == ["fmt", "BLAS", "FFTW", "p4est", "GoogleTest"]
    assert "SEG-Y and SU files will be refused" in run.stderr

    switches = re.findall(r"-D\S+", " ".join(cure for _, cure in missing))
    run = configure(tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=OFF", *switches)
    assert run.returncode == 0, run.stderr
    assert folders_compiled(tmp_path) & {*DECKS} == {"iwave_asg", "xgc_push", "stencil_idioms"}


def test_a_misspelt_miniapp_is_refused(tmp_path):
    run = configure(tmp_path, "-DRIDGEPOINT_MINIAPPS=xgc_push,iwave")
    assert run.returncode == 1
    assert "names 'iwave'" in run.stderr
