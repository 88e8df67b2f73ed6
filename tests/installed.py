"""An installed tree, and commands that are run as if there were no checkout."""

import re
import subprocess

from programs import BIN, environment


def call(*command, cwd, **variables):
    clean = {k: v for k, v in environment().items() if k not in ("RIDGEPOINT_BIN", "PYTHONPATH")}
    run = subprocess.run(
        list(map(str, command)), cwd=cwd, env=clean | variables, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def same_toolchain():
    """CMake's options for the compilers and libraries of this build."""
    names = r"Kokkos_DIR|CMAKE_C(?:XX)?_COMPILER|CMAKE_(?:IGNORE_)?PREFIX_PATH|HDF5_ROOT"
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    return [f"-D{k}={v}" for k, v in re.findall(rf"^({names}):\w+=(.*)$", cache, re.MULTILINE)]


def unpack_package(folder):
    """CPack's archive, unpacked where it was never meant to be."""
    call("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", folder, cwd=folder)
    (archive,) = folder.glob("ridgepoint-*.tar.gz")
    moved = folder / "là-bas"
    moved.mkdir()
    call("tar", "-xf", archive, "--strip-components=1", cwd=moved)
    return moved
