"""Compiles small programs, and profiles them."""

import json
import shutil
import subprocess

import pytest
from programs import BIN, execute
from ridgepoint.launcher import find_launcher

PROBE = ["perf", "stat", "-e", "cpu-clock", "true"]
sampling_is_allowed = pytest.mark.skipif(
    not shutil.which("perf") or subprocess.run(PROBE, capture_output=True).returncode != 0,
    reason="perf is not installed, or may not sample",
)


def compiled(source, program, *flags, compiler="cc"):
    subprocess.run([compiler, "-O2", *flags, source, "-o", program], check=True, cwd=program.parent)
    return program


def profiled(out, *command, ranks=1, threads=1, launcher_first=False, status=0):
    """The run, and its profile.json."""
    launcher = find_launcher(BIN / "machine_probe").start(ranks) if ranks > 1 else []
    words = ["profile", "--out", out, "--", *([] if launcher_first else launcher), *command]
    run = execute("ridgepoint", *words, threads=threads, ranks=ranks if launcher_first else 1)
    assert run.status == status, run.stderr
    return run, json.loads((out / "profile.json").read_text())
