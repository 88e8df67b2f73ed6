"""`portable` runs with a device's memory that the host cannot touch, and mistakes are caught."""

import subprocess

import numpy as np
import pytest
from decks import DECKS
from programs import BIN, environment, long_case, long_unless, shot, small_deck

TOOL = str(BIN.parent / "tests/libseparate_memory.so")
SEPARATE = {
    "RIDGEPOINT_SEPARATE_MEMORY": "1",
    "KOKKOS_PROFILE_LIBRARY": TOOL,  # its name in Kokkos 3
    "KOKKOS_TOOLS_LIBS": TOOL,
}
KERNELS = (
    "stream streams gather scatter point3 point5 point9 point7 point27 heat3d poisson jacobi2d"
)


@pytest.fixture
def separate(monkeypatch):
    return lambda: [monkeypatch.setenv(name, value) for name, value in SEPARATE.items()]


@pytest.mark.parametrize(
    ("mistake", "symptom"),
    [
        ("MissingCopy", "FAILED"),
        ("HostAccess", "the host has touched 'device: ones'"),
        ("AccessFromTheHostsThreads", "the host has touched 'device: ones'"),
    ],
)
def test_a_mistake_that_a_cpu_would_forgive_is_caught(mistake, symptom):
    def run(test, variables):
        command = [BIN.parent / "tests/common_tests", "--gtest_also_run_disabled_tests"]
        command.append(f"--gtest_filter=Views.{test}")
        return subprocess.run(
            command, env=environment() | variables, capture_output=True, text=True
        )

    assert run(f"DISABLED_{mistake}", {}).returncode == 0
    assert run("AMirror*", SEPARATE).returncode == 0
    caught = run(f"DISABLED_{mistake}", SEPARATE)
    assert caught.returncode != 0
    assert symptom in caught.stdout + caught.stderr


@pytest.mark.parametrize(
    "kernel",
    long_unless(["gather", "point9", "awp", "wave25"], [*KERNELS.split(), "awp", "wave25"]),
)
def test_the_idioms_give_the_bits_of_the_tuned_variant(idioms, separate, kernel):
    deck = DECKS["stencil_idioms"] | {"kernel": kernel, "grid": {"points": [1100, 19, 35]}}
    tuned = idioms(deck)
    separate()
    for ranks in (1, 2, 3, 4):
        run = idioms(deck, "--verify", ranks=ranks, threads=2 if ranks < 3 else 1)
        assert run.record["variant"] == "portable"
        assert run.record["results"]["checksum"] == tuned.record["results"]["checksum"]
    name = "vx" if kernel == "awp" else "now"
    assert (run.dataset(name, "state.h5") == tuned.dataset(name, "state.h5")).all()


def test_what_needs_the_hosts_memory_is_refused(idioms_refused, refused, separate):
    separate()
    assert "host's memory" in refused(small_deck(), "--variant=simd", "--dry-run")
    assert "host's memory" in idioms_refused(DECKS["stencil_idioms"], "--variant=simd")
    assert "caches of a CPU" in idioms_refused({"kernel": "stream", "sweep": {"rounds": 1}})


SHOT = small_deck(
    model={"velocity": {"formula": "2000 + x + 2 * z"}, "density": {"formula": "1800 + y"}},
    boundaries={"pml_points": 10, "free_surface": True},
    sources=[shot([100, 90, 22], 20, delay=0.05), shot([104, 90, 25], 20, delay=0.04)],
    receivers={"positions": [[60, 70, 8], [131.5, 102.2, 143.9]], "record": ["pressure", "vz"]},
    snapshots={"interval": 0.03},
)


def assert_same_shot(run, expected):
    assert run.record["results"]["checksum"] == expected.record["results"]["checksum"]
    for name, file in (
        ("pressure", "traces.h5"),
        ("vz", "traces.h5"),
        ("pressure", snapshot(expected)),
    ):
        assert np.array_equal(run.dataset(name, file), expected.dataset(name, file))
        assert np.any(run.dataset(name, file))


def snapshot(run):
    return min(run.folder.glob("snapshot_*.h5")).name


@pytest.mark.parametrize(("ranks", "order"), [(1, 10), (2, 4), long_case(3, 12), (4, 10)])
def test_a_shot_gives_the_bits_of_the_tuned_variant(iwave, separate, ranks, order):
    deck = SHOT | {"scheme": {"order": order}}
    tuned = iwave(deck)
    separate()
    run = iwave(deck, "--verify", ranks=ranks, threads=2 if ranks < 3 else 1)
    assert run.record["variant"] == "portable"
    assert_same_shot(run, tuned)


def test_a_checkpoint_moves_between_the_kinds_of_memory(iwave, separate, monkeypatch):
    tuned, stop = iwave(SHOT), "--set=checkpoint.wall_limit=1e-6"
    out = iwave(SHOT, stop, status=75).folder
    separate()
    iwave(SHOT, stop, "--restart", out=out, status=75, ranks=2)
    monkeypatch.undo()
    assert_same_shot(iwave(SHOT, "--restart", out=out), tuned)
