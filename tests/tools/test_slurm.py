import json
import os
from shutil import which

import pytest
from pages import HOSTILE, rows
from private_slurm import private_slurm
from programs import BIN, ROOT, needs_threads, small_deck
from studies import collected, record_of, write_study
from suites import case_of
from tool import write

SCRIPTS = ROOT / "jobscripts"


@pytest.fixture(scope="module")
def slurm():
    with private_slurm() as running:
        yield running


def run_study(slurm, file, out):
    site = {"scheduler": "slurm", "queue": "pair", "cores_per_node": 2, "binding": "none"}
    options = "--site", write(file.with_name("site.yaml"), site), "--out", out, "--wait"
    run = slurm.run(BIN / "ridgepoint", "study", "run", file, *options)
    assert run.returncode == 0, run.stdout + run.stderr


def test_a_study_goes_through_sbatch_on_two_nodes_and_ends_in_a_report(slurm, tmp_path):
    folder = tmp_path / HOSTILE.replace("/", "")
    out = folder / "out"
    run_study(slurm, write_study(folder, ranks=[1, 2, 4], trace=True), out)
    assert [row["state"] for row in collected(out)] == 3 * ["done"]
    one, four = (record_of(out, f"tuned_{ranks}x1_1") for ranks in (1, 4))
    assert (four["ranks"], four["machine"]["nodes"]) == (4, 2)
    assert four["results"]["checksum"] == one["results"]["checksum"]
    assert [row["cores"] for row in rows((out / "report.html").read_text(), "scaling")] == list(
        "124"
    )
    assert not list(tmp_path.rglob("pwned"))


def test_a_job_at_its_limit_submits_the_next_one(slurm, iwave, tmp_path):
    deck, out = small_deck(time={"steps": 10}), tmp_path / "out"
    run_study(slurm, write_study(tmp_path, deck, ranks=2, minutes=1e-6), out)
    record = record_of(out, "tuned_2x1_1")
    assert record["restarted"]
    assert record["results"]["checksum"] == iwave(deck).record["results"]["checksum"]


def test_a_job_in_a_hidden_partition_is_never_submitted_twice(slurm, tmp_path):
    site = {"scheduler": "slurm", "queue": "secret", "cores_per_node": 2}
    out = tmp_path / "out"
    study = BIN / "ridgepoint", "study", "run", write_study(tmp_path), "--out", out
    study += "--site", write(tmp_path / "site.yaml", site)
    # Slurm hides nothing from root, so the stand-in for squeue asks as another user.
    (tmp_path / "squeue").write_text(
        f'#!/bin/sh\nexec setpriv --reuid=65534 --regid=65534 --clear-groups {which("squeue")} "$@"'
    )
    (tmp_path / "squeue").chmod(0o755)
    study = "env", f"PATH={tmp_path}:{os.environ['PATH']}", "SQUEUE_PARTITION=pair", *study
    assert "1 active" in slurm.run(*study).stdout
    assert slurm.run(tmp_path / "squeue", "--noheader").stdout == ""
    assert "1 active" in slurm.run(*study).stdout
    (out / "points/tuned_1x1_1/job.id").unlink()  # as if the tool had been killed after sbatch
    assert "1 active" in slurm.run(*study).stdout
    (job,) = slurm.run("squeue", "--noheader", "--partition=secret", "--format=%A").stdout.split()
    slurm.run("scancel", job)


def test_a_job_ends_when_one_rank_dies(slurm, tmp_path):
    wrapper = ["sh", "-c", 'test "$SLURM_PROCID" = 1 && exit 9; exec sleep 900', "sh"]
    site = {"scheduler": "slurm", "cores_per_node": 2, "binding": "none", "wrapper": wrapper}
    options = "--site", write(tmp_path / "site.yaml", site), "--out", tmp_path / "out", "--wait"
    run = slurm.run(BIN / "ridgepoint", "study", "run", write_study(tmp_path, ranks=2), *options)
    assert "1 failed" in run.stdout


@needs_threads
def test_the_script_for_one_allocation_runs(slurm, tmp_path):
    (tmp_path / "build").symlink_to(BIN.parent)
    deck = write(tmp_path / "a deck.yaml", small_deck())
    script = SCRIPTS / "scaling.slurm", "hybrid", "iwave_asg", deck
    assert slurm.run("sbatch", "--wait", "--nodes=2", *script, cwd=tmp_path).returncode == 0
    (out,) = (tmp_path / "runs").iterdir()
    records = [json.loads(file.read_text()) for file in sorted(out.glob("*/run.json"))]
    assert [(record["ranks"], record["threads"]) for record in records] == [(2, 2), (4, 1)]
    assert (out / "report.html").exists()


def accepted(slurm, *arguments):
    run = slurm.run("sbatch", "--test-only", "--partition=paper", *arguments)
    return run.stderr if run.returncode == 0 else ""


def test_slurm_accepts_the_shipped_scripts(slurm):
    assert "p[1-32]" in accepted(slurm, SCRIPTS / "seam_192.slurm")
    assert not accepted(slurm, "--nodes=34", SCRIPTS / "seam_192.slurm")
    for mode in ("cache", "flat"):
        assert "nodes k1" in accepted(slurm, SCRIPTS / f"knl_{mode}.slurm")


@pytest.mark.long
def test_slurm_accepts_a_planned_point_of_192_ranks(slurm, tmp_path):
    options = "--site", SCRIPTS / "sites/slurm.yaml", "--out", tmp_path
    slurm.run(
        BIN / "ridgepoint", "study", "plan", SCRIPTS / "studies/iwave_asg_strong.yaml", *options
    )
    assert "192 processors" in accepted(slurm, tmp_path / "points/tuned_192x1_1/job.sh")


def run_suite(slurm, tmp_path, *words, path=os.environ["PATH"]):
    site = {"scheduler": "slurm", "queue": "pair", "cores_per_node": 2, "binding": "none"}
    options = "--site", write(tmp_path / "site.yaml", site), "--out", tmp_path / "out"
    return slurm.run("env", f"PATH={path}", BIN / "ridgepoint", "suite", *words, *options)


@needs_threads
def test_the_suite_is_one_job_whose_cases_have_their_own_layouts_and_energies(slurm, tmp_path):
    # This Slurm keeps no accounts. The second step has the number that stands for no value.
    (tmp_path / "sacct").write_text(
        f"#!/bin/sh\necho 'charges_1|COMPLETED|1234'; echo 'tokamak_1|COMPLETED|{2**64 - 2}'"
    )
    (tmp_path / "sacct").chmod(0o755)
    tuning = write(tmp_path / "tuning.yaml", {"tokamak": {"ranks": 1, "threads": 2}})
    words = "run", "--size=tiny", "--cases=charges,tokamak", "--repeats=1", "--ranks=4"
    run = run_suite(
        slurm, tmp_path, *words, "--tuning", tuning, path=f"{tmp_path}:{os.environ['PATH']}"
    )
    charges, tokamak = (case_of(tmp_path / "out", name) for name in ("charges", "tokamak"))
    assert (charges["verified"], tokamak["verified"]) == (True, True), run.stdout + run.stderr
    assert (charges["placement"]["nodes"], tokamak["placement"]["threads"]) == (2, 2)
    assert charges["joules"]["scheduler"] == 1234
    assert "scheduler" not in tokamak.get("joules", {})
    assert len(list(tmp_path.glob("out/jobs/*.sh"))) == 1


def test_acceptance_pins_a_job_to_each_node_of_the_queue(slurm, tmp_path):
    words = (
        "accept",
        "--size=tiny",
        "--cases=tokamak",
        "--repeats=1",
        "--ranks=1",
        "--tolerance=900",
    )
    run = run_suite(slurm, tmp_path, *words)
    assert "2 of 2 nodes passed" in run.stdout, run.stdout + run.stderr
    for node in ("n1", "n2"):
        job = (tmp_path / "out/nodes" / node / "job.id").read_text().strip()
        assert f" NodeList={node}" in slurm.run("scontrol", "show", "job", job).stdout


@pytest.mark.long
def test_the_size_small_is_valid_on_two_nodes(slurm, tmp_path):
    run = run_suite(slurm, tmp_path, "run", "--size=small", "--ranks=3")
    assert run.returncode == 0, run.stdout + run.stderr
