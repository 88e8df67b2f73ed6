import fcntl
import json
import os
import re
import signal
import subprocess
import time

import numpy as np
import pytest
from pages import HOSTILE, findings
from programs import BIN, ROOT, environment, execute, long_unless, needs_threads, small_deck
from studies import collected, record_of, write_study
from tool import refusal, write

SHARED_CORES = ROOT / "jobscripts/sites/shared_cores.yaml"


def study(action, file, out, site=SHARED_CORES, status=0):
    run = execute("ridgepoint", "study", action, file, "--out", out, "--site", site, cwd=out.parent)
    assert run.status == status, run.stderr
    return run


def script(file, text):
    file.write_text(f"#!/bin/bash\n{text}\n")
    file.chmod(0o755)
    return file


def test_a_weak_study_runs_every_point_whatever_its_names(tmp_path):
    folder = tmp_path / HOSTILE.replace("/", "")
    keys = {"ranks": [1, 3], "variants": ["reference", "simd"], "scaling": "weak", "name": HOSTILE}
    file = write_study(folder, **keys, set={"boundaries.pml_points": 0, "model.density": 2e3})
    site = {"binding": "none", "environment": {"NOTE": HOSTILE}}
    site["wrapper"] = ["sh", "-c", 'printf %s "$NOTE" >note; exec "$@"', "sh"]
    out = folder / "out $HOME"
    study("run", file, out, write(tmp_path / "site.yaml", site))
    assert [row["state"] for row in collected(out)] == 4 * ["done"]
    record = record_of(out, "simd_3x1_1")
    assert (record["ranks"], record["results"]["points"]) == (3, 3 * 21 * 19 * 23)
    assert (folder / "note").read_text() == HOSTILE
    assert not list(tmp_path.rglob("pwned"))
    assert "<script" not in (out / "report.html").read_text()


@needs_threads
def test_a_failed_point_is_shown_and_is_the_only_one_run_again(tmp_path):
    flaky = script(
        tmp_path / "flaky",
        'echo "$OMP_NUM_THREADS" >>started\n'
        "if [[ $OMP_NUM_THREADS == 2 && ! -e mended ]]; then echo '=node down' >&2; exit 9; fi\n"
        'exec "$@"',
    )
    site = write(tmp_path / "site.yaml", {"binding": "none", "launcher": [str(flaky)]})
    file, out = write_study(tmp_path, threads=[1, 2, 3]), tmp_path / "out"
    assert "status 9: =node down" in study("run", file, out, site, status=3).stdout
    assert [row["state"] for row in collected(out)] == ["done", "failed", "done"]
    assert "1 point" in findings((out / "report.html").read_text())[0]
    (tmp_path / "mended").touch()
    assert "3 done" in study("run", file, out, site).stdout
    assert (tmp_path / "started").read_text().split() == ["1", "2", "3", "2"]


def test_a_point_that_is_interrupted_has_not_failed_and_runs_again(tmp_path):
    slow = script(tmp_path / "slow", 'if mkdir started; then sleep 600; fi\nexec "$@"')
    site = write(tmp_path / "site.yaml", {"binding": "none", "launcher": [str(slow)]})
    file, out = write_study(tmp_path), tmp_path / "out"
    with subprocess.Popen(
        [BIN / "ridgepoint", "study", "run", file, "--out", out, "--site", site],
        env=environment(),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as on a terminal
    ) as running:
        while not (tmp_path / "started").exists() and running.poll() is None:
            time.sleep(0.1)
        time.sleep(0.5)
        os.killpg(running.pid, signal.SIGINT)
    assert running.returncode == 130
    assert "1 stopped" in study("status", file, out, site).stdout
    assert "1 done" in study("run", file, out, site).stdout


def test_a_study_that_is_at_work_is_not_planned_again(tmp_path):
    out = tmp_path / "out"
    study("plan", write_study(tmp_path), out)
    before = (out / "study.json").read_text()
    with (out / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        refused = study("run", write_study(tmp_path, ranks=[1, 2]), out, status=2)
    assert "another 'ridgepoint study' is using" in refused.stderr
    assert (out / "study.json").read_text() == before


def test_a_point_on_the_wrong_layout_fails_and_cannot_be_compared(tmp_path):
    site = write(tmp_path / "site.yaml", {"launcher": "env"})
    out = tmp_path / "out"
    assert "it ran as 1x1" in study("run", write_study(tmp_path, ranks=[1, 2]), out, site, 3).stdout
    assert "tuned_2x1_1" in refusal("compare", out / "points/tuned_1x1_1", out)


def test_values_reach_the_job_as_they_were_written(tmp_path):
    site, file, out = tmp_path / "site.yaml", write_study(tmp_path), tmp_path / "out"
    site.write_text(
        "{scheduler: pbs, cores_per_node: 2, account: 0123, modules: [1.10],"
        " environment: {A: off}, setup: [echo $HOME]}"
    )
    file.write_text(
        "{app: iwave_asg, deck: deck.yaml, ranks: 1,"
        " set: {model: {velocity: 2e3, density: 1.50e3}}}"
    )
    study("plan", file, out, site)
    text = (out / "points/tuned_1x1_1/job.sh").read_text()
    for part in ("-A 0123", "load 1.10", "A=off", "\necho $HOME\n", '2e3, "density": 1.50e3'):
        assert part in text


def test_a_killed_job_counts_as_failed(tmp_path):
    file, out = write_study(tmp_path), tmp_path / "out"
    study("plan", file, out)
    assert "1 new" in study("status", out, out).stdout
    (out / "points/tuned_1x1_1/job.id").write_text(str(os.getpid()))
    assert "ended without recording an exit status" in study("status", out, out, status=3).stdout


def test_results_of_another_problem_are_kept(tmp_path):
    out = tmp_path / "out"
    study("run", write_study(tmp_path), out)
    before = record_of(out, "tuned_1x1_1")
    study("run", write_study(tmp_path, repeats=2), out)
    study("plan", write_study(tmp_path, ranks=3), out)
    other = write_study(tmp_path, small_deck(time={"steps": 5}))
    assert "another deck" in refusal("study", "run", other, "--out", out)
    assert record_of(out, "tuned_1x1_1") == before


def test_points_from_other_files_or_programs_are_never_mixed(tmp_path):
    (tmp_path / "vp.rsf").write_text("n1=23 in=vp.bin")
    np.full(23, 2000, "f4").tofile(tmp_path / "vp.bin")
    (tmp_path / "bin").mkdir()
    program = script(tmp_path / "bin/iwave_asg", f'exec {BIN}/iwave_asg "$@"')
    site = write(tmp_path / "site.yaml", {"launcher": "env", "programs": "bin"})
    deck, out = small_deck(model={"velocity": {"file": "vp.rsf"}, "density": 1e3}), tmp_path / "out"
    study("run", write_study(tmp_path, deck), out, site)
    assert json.loads((out / "deck.yaml").read_text()) == deck

    file = write_study(tmp_path, deck, repeats=2)
    study("plan", file, out, site)
    np.full(23, 2100, "f4").tofile(tmp_path / "vp.bin")
    assert "the file vp.bin has changed" in study("run", file, out, site, 2).stderr
    assert subprocess.run(["bash", out / "points/tuned_1x1_2/job.sh"]).returncode == 2
    assert "vp.bin: FAILED" in study("status", file, out, site, 3).stdout

    np.full(23, 2000, "f4").tofile(tmp_path / "vp.bin")
    assert "2 done" in study("run", file, out, site).stdout
    program.write_text(program.read_text() + "# rebuilt")
    assert "the program has changed" in study("run", file, out, site, 2).stderr


def test_a_job_that_was_planned_with_other_settings_does_not_run(tmp_path):
    out = tmp_path / "out"
    study("plan", write_study(tmp_path, repeats=2, set={"time.steps": 4}), out)
    study("plan", write_study(tmp_path, set={"time.steps": 8}), out)
    assert subprocess.run(["bash", out / "points/tuned_1x1_2/job.sh"]).returncode == 2
    assert "the study's settings" in (out / "points/tuned_1x1_2/run.log").read_text()


def test_a_study_on_another_node_keeps_its_folder_without_flock(tmp_path):
    file, out = write_study(tmp_path), tmp_path / "out"
    study("plan", file, out)
    (out / "lock.owner").write_text("login7")
    assert "is using" in study("plan", file, out, status=2).stderr
    os.utime(out / "lock.owner", (0, 0))
    study("plan", file, out)


def test_a_survey_that_is_run_again_does_its_work_again(tmp_path):
    survey = {"shots": {"positions": [[50, 50, 50], [60, 50, 50]]}}
    deck = small_deck(survey=survey, sources=[{"wavelet": {"ricker": {"frequency": 20}}}])
    file, out = write_study(tmp_path, deck, ranks=2), tmp_path / "out"
    study("run", file, out, write(tmp_path / "site.yaml", {"launcher": "env"}), status=3)
    study("run", file, out)
    record = record_of(out, "tuned_2x1_1")
    assert (record["ranks"], record["results"]["shots_run"]) == (2, 2)
    subprocess.run(["bash", out / "points/tuned_2x1_1/job.sh"], check=True)
    assert record_of(out, "tuned_2x1_1") == record


def test_a_pbs_job_that_was_submitted_by_hand_is_known_by_its_name(tmp_path, monkeypatch):
    site = write(tmp_path / "site.yaml", {"scheduler": "pbs", "cores_per_node": 4})
    file, out = write_study(tmp_path, repeats=2), tmp_path / "out"
    study("plan", file, out, site)
    name = re.search("-N (.*)", (out / "points/tuned_1x1_2/job.sh").read_text())[1]
    script(tmp_path / "qselect", "echo 7.server")
    script(tmp_path / "qstat", f"echo 'Job Id: 7.server\n    Job_Name = {name}'")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert "1 new, 1 active" in study("status", file, out, site).stdout


def test_pbs_scripts_go_on_from_checkpoints_under_a_stand_in(tmp_path, monkeypatch):
    """The stand-in runs a script at once, and from another folder, as PBS would."""
    script(tmp_path / "qsub", 'job=$PWD/$1; (cd / && bash "$job") >>job.log 2>&1; echo $$.server')
    script(tmp_path / "qselect", "true")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    site = {
        "scheduler": "pbs",
        "cores_per_node": 4,
        "account": "geo",
        "queue": "q",
        "launcher": "env",
    }
    deck = small_deck(time={"steps": 12}, checkpoint={"wall_limit": 1e-6})
    file = write_study(tmp_path, deck, minutes=90, set={"checkpoint.wall_limit": 1e-6})
    out = tmp_path / "out"
    study("run", file, out, write(tmp_path / "site.yaml", site))
    record = record_of(out, "tuned_1x1_1")
    assert (record["restarted"], record["results"]["steps"]) == (True, 12)
    lines = (out / "points/tuned_1x1_1/job.sh").read_text().splitlines()
    chunk = "-l select=1:ncpus=4:mpiprocs=1:ompthreads=1"
    assert {f"#PBS {d}" for d in (chunk, "-l walltime=01:30:00", "-A geo", "-q q", "-V")} <= set(
        lines
    )


SHIPPED = sorted(file.stem for file in ROOT.glob("jobscripts/studies/*"))


@pytest.mark.parametrize("name", long_unless([s for s in SHIPPED if "iwave" not in s], SHIPPED))
def test_the_shipped_studies_are_valid(tmp_path, name):
    file = ROOT / f"jobscripts/studies/{name}.yaml"
    study("plan", file, tmp_path / "out", ROOT / "jobscripts/sites/pbs.yaml")
    subprocess.run(["bash", "-n", max(tmp_path.glob("out/points/*/job.sh"))], check=True)


@pytest.mark.parametrize(
    ("keys", "site", "words"),
    [
        ({"rank": 2}, {}, "did you mean 'ranks'"),
        ({"ranks": [1, 0]}, {}, "ranks[1]"),
        ({"layouts": [[1, 1]]}, {}, "either"),
        ({"variants": ["sim"]}, {}, "simd"),
        ({"variants": ["../up"]}, {}, "a name of letters"),
        ({"set": {"time.stepz": 1}}, {}, "steps"),
        ({"deck": "none.yaml"}, {}, "none.yaml"),
        ({"app": "iwave"}, {}, "no program"),
        ({"ranks": 100_000}, {}, "binding: none"),
        ({"threads": 8}, {"scheduler": "slurm", "cores_per_node": 4}, "do not fit"),
        ({}, {"scheduler": "slurm"}, "cores_per_node"),
        ({}, {"account": "a\n#SBATCH --nodes=9"}, "account"),
        ({}, {"launcher": "mpirun -n {np}"}, "{np}"),
    ],
)
def test_bad_files_get_one_error_and_leave_nothing(tmp_path, keys, site, words):
    options = "--site", write(tmp_path / "site.yaml", site), "--out", tmp_path / "out"
    assert words in refusal("study", "run", write_study(tmp_path, **keys), *options)
    assert not (tmp_path / "out").exists()


def test_a_study_of_only_comments_is_called_empty(tmp_path):
    file = tmp_path / "study.yaml"
    file.write_text("# deck: seam.yaml\n")
    assert "the file is empty" in refusal("study", "run", file, "--out", tmp_path / "out")


def test_a_study_verifies_its_points_and_ranks_only_one_answer(tmp_path):
    study, out = (
        write_study(tmp_path, verify=True, variants=["reference", "simd"]),
        tmp_path / "out",
    )
    assert execute("ridgepoint", "study", "run", study, "--out", out).status == 0
    record = record_of(out, "simd_1x1_1")
    assert record["checks"].pop()["name"] == "matches_reference"

    record["results"]["checksum"] = 16 * "0"
    (out / "points/simd_1x1_1/run/run.json").write_text(json.dumps(record))
    assert execute("ridgepoint", "study", "collect", out).status == 3
    assert [(row["state"], bool(row["fom"])) for row in collected(out)] == [
        ("done", True),
        ("failed", False),
    ]
