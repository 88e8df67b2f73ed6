"""What is installed or packaged runs from anywhere."""

import os
import shutil
import subprocess
import sys

import pytest
from installed import call, unpack_package
from programs import BIN, LAUNCHER, ROOT, environment
from ridgepoint.launcher import OPEN_MPI, family_of
from studies import write_study


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return unpack_package(tmp_path_factory.mktemp("package"))


def test_the_tree_tests_itself(prefix, tmp_path):
    assert call(prefix / "bin/ridgepoint", "selftest", cwd=tmp_path).endswith(
        "7 passed, 0 failed\n"
    )


@pytest.mark.skipif(not shutil.which("modulecmd"), reason="Environment Modules is not installed")
def test_the_modulefile_finds_the_tree(prefix, tmp_path):
    script = 'eval "$(modulecmd bash load ridgepoint)"; type -P xgc_push; echo "$RIDGEPOINT_DATA"'
    found = call("bash", "-c", script, cwd=tmp_path, MODULEPATH=str(prefix / "share/modulefiles"))
    assert found.splitlines() == [f"{prefix}/bin/xgc_push", f"{prefix}/share/ridgepoint"]


@pytest.mark.parametrize(
    ("app", "deck", "setting"),
    [
        ("iwave_asg", "seam_small", "time.steps=2"),
        ("pvfmm_vlist", "fmm_uniform", "particles.count=2000"),
        ("dg_octree", "dg_plane_wave", "mesh.level=1"),
        ("pic_deposit", "pic_small", "time.steps=1"),
        ("xgc_push", "xgc_small", "particles.count=100"),
        ("stencil_idioms", "idioms_wave25", "grid.points=[40,30,20]"),
    ],
)
def test_each_program_runs_its_own_deck(prefix, app, deck, setting, tmp_path):
    deck = prefix / f"share/ridgepoint/inputs/{deck}.yaml"
    call(prefix / "bin" / app, deck, "--set", setting, "--out", "run", cwd=tmp_path)
    assert (tmp_path / "run/run.json").exists()


def test_the_tool_has_the_programs_version(prefix, tmp_path):
    version = call(prefix / "bin/ridgepoint", "--version", cwd=tmp_path).split()[-1]
    assert version in call(prefix / "bin/xgc_push", "--version", cwd=tmp_path)


def test_the_tool_plans_a_study_and_checks_an_exercise_without_the_checkout(prefix, tmp_path):
    tool, data = prefix / "bin/ridgepoint", prefix / "share/ridgepoint"
    call(tool, "study", "plan", data / "jobscripts/studies/demo.yaml", cwd=tmp_path)
    scripts = [file.read_text() for file in tmp_path.rglob("job.sh")]
    assert scripts
    assert all(str(prefix) in script and str(ROOT) not in script for script in scripts)
    if not (data / "kit.json").exists():
        return
    call(tool, "exercise", "start", "push", "team", cwd=tmp_path)
    assert "right in all" in call(tool, "exercise", "check", "team", "--timeout=120", cwd=tmp_path)
    assert f"{ROOT}/" not in (tmp_path / "team/build/kernel.d").read_text()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_the_tool(prefix, source, tmp_path):
    """Without the network, so its dependencies are those of this Python."""
    clone = tmp_path / "clone"
    shutil.copytree(ROOT / "tools/ridgepoint", clone / "tools/ridgepoint")
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    if source == "wheel":
        call(*pip, "wheel", *offline, clone / "tools/ridgepoint", cwd=tmp_path)
        (package,) = tmp_path.glob("ridgepoint-*.whl")
    else:
        author = ["-c", "user.name=a", "-c", "user.email=a@b"]
        for words in (["init"], ["add", "."], [*author, "commit", "-m", "a"]):
            call("git", *words, cwd=clone)
        package = f"git+{clone.as_uri()}#subdirectory=tools/ridgepoint"
    call(*pip, "install", *offline, "--target", "site", package, cwd=tmp_path)
    deck, machine = (
        ROOT / "inputs" / n for n in ("loops/jacobi2d_sse.yaml", "machines/sandy_bridge.json")
    )
    places = {"PYTHONPATH": str(tmp_path / "site"), "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    tool = tmp_path / "site/bin/ridgepoint"
    assert "L2" in call(tool, "ecm", deck, "--machine", machine, cwd=tmp_path, **places)
    study = write_study(tmp_path)
    assert "1 done" in call(tool, "study", "run", study, "--out=study", cwd=tmp_path, **places)
    if (prefix / "share/ridgepoint/kit.json").exists():
        assert call(tool, "exercise", "list", cwd=tmp_path, **places).startswith("jacobi")


@pytest.mark.long
def test_the_pack_verifies_every_miniapp_in_an_empty_environment(tmp_path):
    if family_of(LAUNCHER.words[0]) is not OPEN_MPI:
        pytest.skip("the pack has been tried only with Open MPI")
    command = [ROOT / "scripts/pack", BIN.parent, BIN.parent]
    subprocess.run(command, env=environment(), check=True)
    archive = BIN.parent / "ridgepoint-pack.tar.xz"
    assert archive.stat().st_size < 60e6
    subprocess.run(["tar", "-xf", archive], cwd=tmp_path, check=True)
    pack = tmp_path / "ridgepoint-pack"

    def verify(folder):
        return subprocess.run(
            [pack / "verify", "--small", tmp_path / folder],
            env={"PATH": "/usr/bin:/bin"},
            capture_output=True,
            text=True,
        )

    assert verify("right").stdout.count(" passed  ") == 6
    deck = pack / "small/dg_octree.yaml"
    deck.write_text(deck.read_text().replace("steps: 20", "steps: 21"))
    wrong = verify("wrong")
    assert (wrong.returncode, wrong.stdout.count(" passed  ")) == (3, 5)
    assert "but should be" in wrong.stdout
