"""Runs the built programs as a user would."""

import atexit
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pytest
from ridgepoint.launcher import SHARED_CORES, find_launcher, one_node_environment

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("RIDGEPOINT_BIN", ROOT / "build/bin"))
LAUNCHER = find_launcher(BIN / "machine_probe")
MPI_SESSIONS = tempfile.TemporaryDirectory()
atexit.register(MPI_SESSIONS.cleanup)
SERIAL = "RIDGEPOINT_SERIAL" in os.environ
needs_threads = pytest.mark.skipif(SERIAL, reason="this build has no threads")
MEMORY_TOOL = str(BIN.parent / "tests/libseparate_memory.so")
SEPARATE = {
    "RIDGEPOINT_SEPARATE_MEMORY": "1",
    "KOKKOS_PROFILE_LIBRARY": MEMORY_TOOL,  # its name in Kokkos 3
    "KOKKOS_TOOLS_LIBS": MEMORY_TOOL,
}


def long_case(*values):
    """One case of a parametrised test that only the long checks run."""
    return pytest.param(*values, marks=pytest.mark.long)


def long_unless(quick, cases):
    """Cases of one value each, of which only those in `quick` are not long."""
    assert set(quick) <= set(cases)
    return [case if case in quick else long_case(case) for case in cases]


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    folder: Path

    @property
    def record(self):
        return json.loads((self.folder / "run.json").read_text())

    def dataset(self, name, file="traces.h5"):
        with h5py.File(self.folder / file) as source:
            return source[name][...]

    @property
    def errors(self):
        return [line for line in self.stderr.splitlines() if ": error" in line]


def command_line(program, arguments, ranks):
    launcher = LAUNCHER.start(ranks) if ranks > 1 else []
    return [*launcher, str(BIN / program), *map(str, arguments)]


def environment(threads=1):
    """Each job has its own folder for MPI's files, because a job that ends removes that folder."""
    defaults = one_node_environment(tempfile.mkdtemp(dir=MPI_SESSIONS.name)) | SHARED_CORES
    return {**defaults, **os.environ, "OMP_NUM_THREADS": str(threads)}


def execute(program, *arguments, ranks=1, threads=1, cwd=None, folder=None):
    result = subprocess.run(
        command_line(program, arguments, ranks),
        env=environment(threads),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=1200,
    )
    if "RIDGEPOINT_NO_SEGYIO" in os.environ and "has no segyio library" in result.stderr:
        pytest.skip("this build has no segyio")
    return Run(result.returncode, result.stdout, result.stderr, folder)


def relative_error(found, expected):
    """In the L2 norm, for each trace."""
    return np.linalg.norm(found - expected, axis=-1) / np.linalg.norm(expected, axis=-1)


def ricker(time, frequency, delay):
    a = (np.pi * frequency * (time - delay)) ** 2
    return (1 - 2 * a) * np.exp(-a)


def shot(position, frequency, **more):
    return {"position": position, "wavelet": {"ricker": {"frequency": frequency, **more}}}


def small_deck(**changes):
    """A shot that runs in a blink. JSON is YAML, so decks are plain dictionaries here."""
    return {
        "grid": {"points": [21, 19, 23], "spacing": [10, 10, 10]},
        "model": {"velocity": 2000, "density": 1800},
        "time": {"steps": 30},
        "boundaries": {"pml_points": 10},
        "sources": [shot([100, 90, 110], 20, delay=0.05)],
        "receivers": {"positions": [[60, 70, 80], [131.5, 102.2, 143.9]]},
        **changes,
    }
