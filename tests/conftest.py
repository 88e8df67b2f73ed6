import itertools
import json
import os
from pathlib import Path

import pytest
from programs import SEPARATE, execute

ALL_SKIPPED = 77  # what CTest shows as a skipped test


def pytest_sessionfinish(session, exitstatus):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == 0 and "skipped" in outcomes:
        if os.environ.get("RIDGEPOINT_NO_SKIPS"):
            print("\nFAILED: a test was skipped, and RIDGEPOINT_NO_SKIPS is set")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif "passed" not in outcomes:
            session.exitstatus = ALL_SKIPPED


@pytest.fixture
def reference():
    """The folder of outside answers."""
    if not os.environ.get("RIDGEPOINT_REFERENCE"):
        pytest.skip("RIDGEPOINT_REFERENCE is not set")
    return Path(os.environ["RIDGEPOINT_REFERENCE"]).resolve()


def runner(program, tmp_path):
    """Runs a miniapp on a deck (a file or a dictionary) and checks its exit status."""
    numbers = itertools.count()

    def run(deck, *options, status=0, out=None, **launch):
        number = next(numbers)
        if isinstance(deck, dict):
            text, deck = json.dumps(deck, indent=1), tmp_path / f"deck{number}.yaml"
            deck.write_text(text)
        out = out or tmp_path / f"{program}_{number}"
        result = execute(program, deck, "--out", out, *options, folder=out, **launch)
        assert result.status == status, result.stderr
        return result

    return run


def refuser(miniapp):
    """Runs a deck that must get one message and status 2, and leave nothing. Returns it."""

    def run(deck, *options, **launch):
        result = miniapp(deck, *options, status=2, **launch)
        assert len(result.errors) == 1, result.stderr
        assert result.stderr.startswith(result.errors[0])
        assert result.stdout == ""
        assert not result.folder.exists()
        return result.errors[0]

    return run


@pytest.fixture
def iwave(tmp_path):
    return runner("iwave_asg", tmp_path)


@pytest.fixture
def refused(iwave):
    return refuser(iwave)


@pytest.fixture
def fmm(tmp_path):
    return runner("pvfmm_vlist", tmp_path)


@pytest.fixture
def fmm_refused(fmm):
    return refuser(fmm)


@pytest.fixture
def dg(tmp_path):
    return runner("dg_octree", tmp_path)


@pytest.fixture
def dg_refused(dg):
    return refuser(dg)


@pytest.fixture
def pic(tmp_path):
    return runner("pic_deposit", tmp_path)


@pytest.fixture
def pic_refused(pic):
    return refuser(pic)


@pytest.fixture
def idioms(tmp_path):
    return runner("stencil_idioms", tmp_path)


@pytest.fixture
def idioms_refused(idioms):
    return refuser(idioms)


@pytest.fixture
def xgc(tmp_path):
    return runner("xgc_push", tmp_path)


@pytest.fixture
def xgc_refused(xgc):
    return refuser(xgc)


@pytest.fixture
def separate(monkeypatch):
    """From its call on, programs run with a device's memory that the host cannot touch."""
    return lambda: [monkeypatch.setenv(name, value) for name, value in SEPARATE.items()]
