"""The tutorial's commands, run from its text in an installed tree, do what it says."""

import json
import math
import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from installed import call, unpack_package
from manual import PAGES, commands, lines_not_printed, save_files
from programs import LAUNCHER

TUTORIAL = PAGES["docs/tutorial.md"]
END = "--- the end of a block ---"


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The reader's folder, and what each block of commands has printed."""
    prefix = unpack_package(tmp_path_factory.mktemp("package"))
    folder = tmp_path_factory.mktemp("reader")
    save_files(TUTORIAL, folder)
    script = f"echo '{END}'\n".join(block for block, _ in commands(TUTORIAL))
    path = f"{prefix}/bin:{Path(LAUNCHER.words[0]).parent}:{os.defpath}"
    return folder, call("bash", "-ec", script, cwd=folder, PATH=path).split(END)


def test_each_command_prints_what_is_shown(followed):
    for (block, shown), printed in zip(commands(TUTORIAL), followed[1], strict=True):
        assert lines_not_printed(shown, printed) == [], block + printed


def test_a_line_that_has_changed_is_noticed():
    shown = "speed 38.5 Mpoints/s\n...\n6 done\nchecksum aaa7810034baafc9\n"
    printed = "speed 1 Gpoints/s\nmore\n8 done\nchecksum 0000111122223333\n"
    assert lines_not_printed(shown, printed) == []
    assert lines_not_printed(shown, printed.replace("done", "failed")) == ["6 done"]


def test_the_waves_arrive_when_it_says(followed):
    with h5py.File(followed[0] / "runs/reference/traces.h5") as file:
        time, pressure = file["time"][...], file["pressure"][...]
    for receiver, path in ((-1, 1100), (0, math.hypot(570, 100))):
        arrival = 0.1 + path / 1500
        window = np.abs(time - arrival) < 0.05
        energy = pressure[receiver, window] ** 2
        centre = np.average(time[window], weights=energy)
        assert centre == pytest.approx(arrival, abs=7e-4)  # a tenth of a cell in the water


def test_every_run_has_the_same_checksum_and_the_pictures_exist(followed):
    files = [file for file in followed[0].rglob("run.json") if file.parent.name != "surface"]
    records = [json.loads(file.read_text()) for file in files]
    assert len(records) == 9
    assert len({record["results"]["checksum"] for record in records}) == 1
    for name in ("runs/reference/gather.png", "roofline.png", "runs/scaling/report.html"):
        assert (followed[0] / name).stat().st_size > 10_000
