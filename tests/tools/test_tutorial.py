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


def pulse(time):
    """The shape of the pressure: the derivative of the tutorial's wavelet."""
    square = (np.pi * 15 * (time - 0.1)) ** 2
    return (2 * square - 3) * (time - 0.1) * np.exp(-square)


def exact_reflection():
    """At the first receiver, by Sommerfeld's integral over the horizontal wave number k. A damping
    in time takes its poles off the path. Its centre is 0.24 ms later than the ray's time."""
    time, damping = 0.002 * np.arange(2048), 3
    spectrum = np.fft.rfft(pulse(time) * np.exp(-damping * time))[:260]
    omega = 2 * np.pi * np.fft.rfftfreq(len(time), 0.002)[:260, None] - 1j * damping
    k = 5e-5 * np.arange(0.5, 6000)
    bessel = np.cos(100 * np.outer(k, np.sin(np.arange(0.5, 200) * np.pi / 200))).mean(axis=1)
    water, rock = (np.sqrt(k**2 - (omega / speed) ** 2) for speed in (1500, 2500))
    factor = (2100 * water - 1000 * rock) / (2100 * water + 1000 * rock)
    spectrum *= (factor * k / water * bessel * np.exp(-570 * water)).sum(axis=1)
    return time, np.fft.irfft(spectrum, len(time)) * np.exp(damping * time)


def centre(time, pressure, near):
    window = np.abs(time - near) < 0.05
    return np.average(time[window], weights=pressure[window] ** 2)


def test_the_waves_arrive_when_it_says(followed):
    with h5py.File(followed[0] / "runs/reference/traces.h5") as file:
        time, pressure = file["time"][...], file["pressure"][...]
    direct, ray = 0.1 + 1100 / 1500, 0.1 + math.hypot(570, 100) / 1500
    reflection = centre(*exact_reflection(), ray)
    assert reflection == pytest.approx(ray, abs=3e-4)
    for receiver, arrival in ((-1, direct), (0, reflection)):
        found = centre(time, pressure[receiver], arrival)
        assert found == pytest.approx(arrival, abs=7e-4)  # a tenth of a cell in the water


def test_every_run_has_the_same_checksum_and_the_pictures_exist(followed):
    files = [file for file in followed[0].rglob("run.json") if file.parent.name != "surface"]
    records = [json.loads(file.read_text()) for file in files]
    assert len(records) == 9
    assert len({record["results"]["checksum"] for record in records}) == 1
    for name in ("runs/reference/gather.png", "roofline.png", "runs/scaling/report.html"):
        assert (followed[0] / name).stat().st_size > 10_000
