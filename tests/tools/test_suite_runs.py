"""Single cases of the suite: sizes, ranks, tiers, interruptions, energy and ReFrame."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from decks import DECKS
from private_slurm import wait_until
from programs import BIN, ROOT, command_line, environment, long_case, long_unless, needs_threads
from ridgepoint.arguments import suite as options
from ridgepoint.suite.cases import CASES, SIZES
from suites import case_of, result_of, suite
from tool import refusal, write

PLUGIN = str(BIN.parent / "tests/libbroken_kernels.so")
SHARED = ROOT / "jobscripts/sites/shared_cores.yaml"


def one_case(name, out, *more, size="tiny"):
    suite("run", "--size", size, "--cases", name, "--repeats=1", "--out", out, *more, status=3)
    return case_of(out, name)


def test_every_case_states_its_memory_and_ranks_at_every_size():
    assert list(SIZES) == options.SIZES
    lines = suite("list", "--size=huge").stdout.splitlines()
    ranks = {line.split()[0]: line.split()[2:5] for line in lines if " to " in line}
    assert all(int(ranks[name][0]) < 2048 * 128 < int(ranks[name][2]) for name in CASES)


@pytest.mark.parametrize("size", long_unless(["small"], list(SIZES)[1:]))
def test_a_size_passes_its_dry_runs(size):
    assert "Every case has passed" in suite("run", "--size", size, "--dry-run").stdout


@pytest.mark.parametrize("name", long_unless(["tokamak"], CASES))
def test_a_case_has_its_answer_at_another_size_on_an_odd_number_of_ranks(name, tmp_path):
    case = one_case(name, tmp_path, "--ranks=3", "--site", SHARED, size="small")
    assert case["verified"], case["problems"]
    assert case["placement"]["ranks"] == 3
    used = json.loads((tmp_path / f"cases/{name}/run_1/run.json").read_text())["memory"]
    limit = 2.2 if name == "stencil" else 1.3  # whose first repeat runs `reference` too
    assert 0.6 < used["peak_total_bytes"] / CASES[name].memory(SIZES["small"], 3) < limit


@needs_threads
def test_a_tuning_file_chooses_a_cases_layout_and_settings(tmp_path):
    tuning = write(
        tmp_path / "tuning.yaml", {"charges": {"threads": 2, "set": {"vlist": {"block": 64}}}}
    )
    case = one_case("charges", tmp_path / "out", "--ranks=2", "--tuning", tuning, "--site", SHARED)
    assert (case["placement"]["ranks"], case["placement"]["threads"]) == (1, 2)
    assert (case["verified"], case["settings"]) == (True, {"vlist.block": "64"})


@pytest.mark.parametrize(
    ("name", "looser"),
    [
        ("sound", {"degree": 4}),
        long_case("acoustic", {"scheme.order": 8}),
        long_case("elastic", {"scheme.order": 8}),
        long_case("charges", {"order": 5}),
        long_case("galaxy", {"order": 5}),
        long_case("seabed", {"degree": 4}),
        long_case("wakefield", {"scheme.shape": 1}),
        long_case("tokamak", {"time.dt": 1e-8}),
    ],
)
def test_a_looser_scheme_does_not_win(name, looser, tmp_path):
    tuning = write(tmp_path / "tuning.yaml", {name: {"set": looser}})
    assert "needs the tier 'free'" in refusal("suite", "run", "--size=tiny", "--tuning", tuning)
    case = one_case(name, tmp_path / "out", "--tier=free", "--tuning", tuning)
    assert (case["verified"], case["fom"]) == (False, None)
    assert "its answer is wrong" in case["problems"][0]


@pytest.mark.parametrize(
    ("variant", "problem"),
    [
        ("slightly_wrong", "it failed its own check 'kernel_sample'"),
        long_case("wrong_when_large", "its answer is wrong"),
    ],
)
def test_a_wrong_kernel_is_refused_and_stays_refused(variant, problem, tmp_path):
    tuning = write(tmp_path / "tuning.yaml", {"acoustic": {"variant": variant, "plugin": PLUGIN}})
    assert "needs the tier 'ported'" in refusal("suite", "run", "--size=tiny", "--tuning", tuning)
    out = tmp_path / "out"
    assert problem in one_case("acoustic", out, "--tier=ported", "--tuning", tuning)["problems"][0]
    audit = suite("check", out, status=3).stdout
    assert f"acoustic: {problem}" in audit
    assert "roofs are measured only when all the cases are run" in audit
    other = "suite", "run", "--size=tiny", "--cases=acoustic", "--tier=ported", "--out", out
    assert "differs in the variant of the case acoustic" in refusal(*other)


@pytest.mark.parametrize(
    ("tuning", "more", "message"),
    [
        ({"sound": {"set": {"time.end": 0.01}}}, ["--tier=free"], "no tier may change"),
        ({"sound": {"varient": "fused"}}, [], "did you mean 'variant'"),
        ({"sound": {"plugin": "absent.so"}}, ["--tier=ported"], "there is no file"),
        ({"sound": {"variant": "absent"}}, ["--cases=sound"], "unknown variant"),
        ({}, ["--cases=sonud"], "there is no case 'sonud'"),
        ({}, ["--size=large"], "give --site a cluster's site file"),
        ({}, ["--ranks=100000"], "more than this machine's"),
    ],
)
def test_a_bad_request_writes_nothing(tuning, more, message, tmp_path):
    words = "--tuning", write(tmp_path / "tuning.yaml", tuning), "--out", tmp_path / "out"
    assert message in refusal("suite", "run", "--size=tiny", *words, *more)
    assert not (tmp_path / "out").exists()


def test_a_job_that_fails_before_its_first_run_says_why(tmp_path):
    site = write(tmp_path / "site.yaml", {"setup": ["echo no such module; exit 1"]})
    words = "run", "--size=tiny", "--cases=tokamak", "--site", site, "--out", tmp_path / "out"
    assert "no such module (see job.log)" in suite(*words, status=3).stdout


def test_a_gpu_build_is_planned_where_it_cannot_start(tmp_path):
    (tmp_path / "share/ridgepoint").mkdir(parents=True)
    (tmp_path / "share/ridgepoint/gpu_build").write_text("ON\n")
    (tmp_path / "bin").mkdir()
    for name in ("machine_probe", *DECKS):
        (tmp_path / "bin" / name).write_text("#!/bin/sh\nexit 1")
        (tmp_path / "bin" / name).chmod(0o755)
    site = {"scheduler": "slurm", "cores_per_node": 50, "gpus_per_node": 4, "programs": "bin"}
    options = "--site", write(tmp_path / "site.yaml", site), "--out", tmp_path / "out"
    suite("plan", "--size=medium", *options)
    head = (tmp_path / "out/job.sh").read_text().partition("\ncd ")[0].split()
    assert {"--nodes=8", "--ntasks=32", "--cpus-per-task=12", "--gpus-per-node=4"} <= set(head)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "job.sh").write_text("mine")
    assert "choose another --out" in refusal("suite", "run", "--size=tiny", "--out", tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("number", [signal.SIGINT, long_case(signal.SIGKILL)])
def test_a_stopped_suite_goes_on_where_it_was(number, tmp_path):
    words = "run", "--size=tiny", "--cases=tokamak", "--repeats=2", "--out", tmp_path
    command = command_line("ridgepoint", ["suite", *words], 1)
    first, second = (tmp_path / f"cases/tokamak/run_{n}" for n in (1, 2))
    with subprocess.Popen(command, env=environment(), start_new_session=True) as process:
        wait_until(second.exists, "the second run's start")
        os.killpg(process.pid, number)
    assert not second.with_suffix(".sha256").exists()
    kept = (first / "run.json").read_bytes()
    assert "tokamak, repeat 1" not in suite(*words, status=3).stderr
    assert case_of(tmp_path, "tokamak")["verified"]
    assert (first / "run.json").read_bytes() == kept
    assert not list(tmp_path.rglob("*.crash_*"))
    site = write(tmp_path / "site.yaml", {"environment": {"LD_PRELOAD": ""}})
    assert "differs in the site file's key 'environment'" in refusal(
        "suite", *words, "--site", site
    )
    assert not json.loads((second / "run.json").read_text())["restarted"]


def test_energy_is_that_of_the_main_loop_and_absent_without_a_sensor(tmp_path):
    """The pretend NVML has two GPUs of 100 W, which two ranks must not count twice."""
    libraries = f"{BIN.parent}/tests/nvml:{os.environ.get('LD_LIBRARY_PATH', '')}"
    site = write(tmp_path / "site.yaml", {"environment": {"LD_LIBRARY_PATH": libraries}})
    case = one_case("charges", tmp_path / "out", "--site", site)
    assert 200 <= case["joules"]["nvml"] / case["seconds"]["median"] < 260
    assert "scheduler" not in case["joules"]


def test_the_reframe_tests_run(tmp_path):
    checks = ROOT / "jobscripts/reframe/ridgepoint_checks.py"
    command = [
        Path(sys.executable).with_name("reframe"),
        "-c",
        checks,
        "-r",
        "--exec-policy=serial",
    ]
    command += ["-S", "cases=tokamak", "--report-file=report.json", "--prefix", tmp_path]
    variables = environment() | {"PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(tmp_path)}

    def reframe(*more):
        subprocess.run([*command, *more], cwd=tmp_path, env=variables, stdin=subprocess.DEVNULL)
        (run,) = json.loads((tmp_path / "report.json").read_text())["runs"]
        return {case["name"]: case for case in run["testcases"]}

    found = reframe("-S", "options=--repeats=1")
    assert [case["result"] for case in found.values()] == ["pass", "pass"]
    ((name, values),) = found["RidgepointSuite"]["perfvalues"].items()
    (folder,) = tmp_path.glob("output/**/result")
    assert (name.split(":")[-1], values[0]) == (
        "tokamak",
        case_of(folder, "tokamak")["seconds"]["max"],
    )
    assert not result_of(folder)["valid"]
    found = reframe("-n", "RidgepointSuite", "-S", "options=--variant=absent")
    assert found["RidgepointSuite"]["result"] == "fail"
