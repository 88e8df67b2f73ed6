"""A miniapp that is switched off takes its dependencies with it."""

import re
import subprocess

import pytest
from decks import DECKS
from programs import BIN, ROOT

NEEDS = {
    "iwave_asg": {"segyio"},
    "pvfmm_vlist": {"fftw3", "LAPACK"},
    "dg_octree": {"p4est"},
    "pic_deposit": {"fftw3"},
}


@pytest.mark.parametrize("app", DECKS)
def test_one_miniapp_looks_for_its_own_libraries_alone(app, tmp_path):
    kept = r"^(Kokkos_DIR|CMAKE_C(?:XX)?_COMPILER|CMAKE_PREFIX_PATH|HDF5_ROOT):\w+=(.*)$"
    same = re.findall(kept, (BIN.parent / "CMakeCache.txt").read_text(), re.MULTILINE)
    options = [f"-D{name}={value}" for name, value in same]
    options += [f"-DRIDGEPOINT_{name.upper()}={'ON' if name == app else 'OFF'}" for name in DECKS]
    subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path, *options], check=True, capture_output=True)
    cache = (tmp_path / "CMakeCache.txt").read_text()
    sought = {name for name in set().union(*NEEDS.values()) if re.search(f"^{name}_", cache, re.M)}
    assert sought == NEEDS.get(app, set())
    compiled = re.findall(
        r'"file": "[^"]*/miniapps/(\w+)/', (tmp_path / "compile_commands.json").read_text()
    )
    assert set(compiled) == {app}
