"""Model files in, and traces and snapshots out, checked with another HDF5 library."""

import xml.etree.ElementTree as ET

import h5py
import numpy as np
import pytest
from programs import small_deck

Z, Y, X = np.meshgrid(*(10.0 * np.arange(n) for n in (23, 19, 21)), indexing="ij")


def checksum(iwave, velocity, ranks=1, **model):
    deck = small_deck(model={"velocity": velocity, "density": 1800, **model}, initial="noise")
    return iwave(deck, ranks=ranks).record["results"]["checksum"]


@pytest.mark.parametrize(("ranks", "read"), [(1, "parallel"), (4, "parallel"), (3, "broadcast")])
def test_every_kind_of_file_gives_the_formulas_result(iwave, tmp_path, ranks, read):
    velocity = 2000 + X + 2 * Y + 3 * Z
    with h5py.File(tmp_path / "model é.h5", "w") as file:
        file["velocity"] = velocity.astype("f4")
        file.create_dataset("earth/vp", data=velocity.T.astype(">i2"), compression="gzip")
    velocity.astype("<f4").tofile(tmp_path / "xyz.bin")
    velocity.transpose(1, 2, 0).astype(">f8").tofile(tmp_path / "zxy.bin")
    expected = checksum(iwave, {"formula": "2000 + x + 2 * y + 3 * z"})
    for file in (
        {"file": "model é.h5"},
        {"file": "model é.h5", "dataset": "earth/vp", "axes": "zyx"},
        {"file": "xyz.bin", "format": "raw", "axes": "xyz"},
        {"file": "zxy.bin", "format": "raw", "axes": "zxy", "type": "float64", "byte_order": "big"},
    ):
        assert checksum(iwave, file, ranks, read=read) == expected, file


def test_sections_and_profiles_are_extruded(iwave, tmp_path):
    (2000 + X + 3 * Z)[:, 0, :].T.astype("<f4").tofile(tmp_path / "zx.bin")
    (2000 + 3 * Z)[:, 0, 0].astype("<f4").tofile(tmp_path / "z.bin")
    for axes, formula in (("zx", "2000 + x + 3 * z"), ("z", "2000 + 3 * z")):
        file = {"file": f"{axes}.bin", "format": "raw", "axes": axes}
        assert checksum(iwave, file, ranks=4) == checksum(iwave, {"formula": formula})


def test_traces_follow_the_decks_order_and_sampling(iwave):
    line = {"from": [200, 0, 220], "to": [0, 180, 0], "count": 5}
    receivers = {
        "lines": [line],
        "positions": [[1, 2, 3]],
        "sample_interval": 0.0007,
        "record": ["vz"],
    }
    run = iwave(small_deck(receivers=receivers, time={"end": 0.05}), ranks=3)
    np.testing.assert_allclose(run.dataset("time"), 0.0007 * np.arange(72))
    np.testing.assert_allclose(
        run.dataset("receivers"), [[1, 2, 3], *np.linspace(line["from"], line["to"], 5)]
    )
    with h5py.File(run.folder / "traces.h5") as file:
        assert set(file) == {"time", "receivers", "sources", "vz"}
        assert file["vz"].shape == (6, 72)
        assert file.attrs["format"] == 1


def test_snapshots_agree_with_traces_and_their_index(iwave):
    deck = small_deck(
        grid={"points": [21, 19, 23], "spacing": [10, 11, 12], "origin": [-10, 4, 8]},
        time={"dt": 0.002, "steps": 45},
        receivers={"positions": [[60, 70, 80]]},
        snapshots={"interval": 0.04, "record": ["pressure", "vx"]},
    )
    run = iwave(deck, ranks=4)
    frames = ET.parse(run.folder / "snapshots.xdmf").findall(".//Grid[@GridType='Uniform']")
    assert [float(frame.find("Time").get("Value")) for frame in frames] == [0.04, 0.08]
    assert [item.text for item in frames[1].find("Geometry")] == ["8 4 -10", "12 11 10"]
    file, dataset = frames[1].find("Attribute[@Name='pressure']/DataItem").text.split(":")
    pressure = run.dataset(dataset, file)
    assert pressure.shape == (23, 19, 21)
    trace = run.dataset("pressure")[0]
    assert abs(pressure[6, 6, 7] - trace[40]) < 4e-4 * abs(trace).max() < abs(trace[40]) / 100
