"""SEG-Y, RSF and SU models, units, resampling, and iwave_model."""

import re

import h5py
import numpy as np
import pytest
import segyio
from programs import ROOT, execute, relative_error, small_deck
from seismic_files import write_map, write_rsf, write_segy, write_su

SPACING = (10, 10, 10)
Z, Y, X = np.meshgrid(*(10.0 * np.arange(n) for n in (23, 19, 21)), indexing="ij")
VELOCITY = 2000 + X + 2 * Y + 3 * Z
FORMULA = {"formula": "2000 + x + 2 * y + 3 * z"}


def inspect(*arguments, ranks=1):
    run = execute("iwave_model", *arguments, ranks=ranks)
    assert run.status == 0, run.stderr
    return dict(re.findall(r"^  (\w+) +(.*)$", run.stdout, re.MULTILINE))


SMALL = (1.2, 5.24049, 4025.3059)
F3 = (-10239, 10827, 780251)
RAW = ("--format", "raw", "--axes", "zx", "--shape", "500,1,174")


@pytest.mark.parametrize(
    ("name", "options", "shape", "figures"),
    [
        ("small.sgy", (), "5 x 5 x 50", SMALL),
        ("small-lsb.sgy", (), "5 x 5 x 50", SMALL),
        ("small-crossline-sorted.sgy", (), "5 x 5 x 50", SMALL),
        ("small.su", (), "25 x 1 x 50", SMALL),
        ("small-lsb.su", (), "25 x 1 x 50", SMALL),
        ("f3.sgy", (), "18 x 23 x 75", F3),
        ("Format1msb.sgy", (), "18 x 23 x 75", F3),
        ("Format5lsb.sgy", (), "18 x 23 x 75", F3),
        ("multi-text.sgy", (), "1 x 1 x 1", (0, 0, 0)),
        ("den.rsf", (), "357 x 1 x 401", (0, 2.9313703)),
        ("image2d.rsf", (), "128 x 1 x 512", (-1, 0.84575814)),
        ("wavelet.su", (), "1 x 1 x 3000", (-0.4457715, 1)),
        ("marmousi_II_marine.vp", RAW, "500 x 1 x 174", (1500, 4766.604)),
    ],
)
def test_other_peoples_files(reference, tmp_path, name, options, shape, figures):
    file, out = reference / "seismic/files" / name, tmp_path / "out.h5"
    report = inspect(file, out, *options, ranks=2)
    assert report["shape"].startswith(shape)
    found = [float(report[key]) for key in ("min", "max", "sum")]
    assert found[: len(figures)] == pytest.approx(figures, rel=1e-6)
    with h5py.File(out) as model:
        values = model["values"][...]
    if name.startswith("small"):
        cube = segyio.tools.cube(file.with_name("small.sgy")).transpose(2, 0, 1)
        np.testing.assert_array_equal(values.reshape(cube.shape), cube)
    elif name.startswith("marmousi"):
        assert values[50, 0, 100] == pytest.approx(2123.7075)
    elif name == "den.rsf":
        assert (report["spacing"], report["origin"]) == ("25, -, 4 m", "0, -, 600 m")
    elif figures == F3:
        assert [float(h) for h in report["spacing"][:-2].split(",")] == pytest.approx(
            [25, 25, 4], rel=1e-3
        )


@pytest.mark.parametrize(
    "name",
    [
        "small.sgy",
        "small-lsb.sgy",
        "f3.sgy",
        "multi-text.sgy",
        "small.su",
        "wavelet.su",
        "image2d.rsf",
    ],
)
def test_a_truncated_file_is_refused(reference, tmp_path, name):
    whole = (reference / "seismic/files" / name).read_bytes()
    for size in (len(whole) - 3, len(whole) // 2 + 1, 3000):
        (tmp_path / "cut").write_bytes(whole[:size])
        run = execute("iwave_model", tmp_path / "cut", tmp_path / "out.h5")
        assert (run.status, len(run.errors)) == (2, 1), size
        assert "truncated" in run.errors[0]
        assert [file.name for file in tmp_path.iterdir()] == ["cut"]


def model_deck(velocity, **model):
    return small_deck(model={"velocity": velocity, "density": 1800, **model}, initial="noise")


def traces(iwave, deck, **launch):
    return iwave(deck, **launch).dataset("pressure")


@pytest.mark.parametrize(("ranks", "read"), [(4, "parallel"), (2, "broadcast")])
def test_every_format_gives_the_same_traces(iwave, tmp_path, ranks, read):
    write_segy(tmp_path / "ibm", VELOCITY, SPACING, sample_format=1)
    write_segy(tmp_path / "ieee", VELOCITY, SPACING, endian="little", by_crossline=True)
    write_segy(
        tmp_path / "int16", VELOCITY, SPACING, sample_format=3, endian="little", numbered=False
    )
    write_segy(tmp_path / "int32", VELOCITY, SPACING, sample_format=2)
    write_segy(tmp_path / "double", VELOCITY, SPACING, sample_format=6)
    write_rsf(tmp_path / "rsf", VELOCITY, SPACING, unit="km")
    write_rsf(tmp_path / "embedded", VELOCITY, SPACING, embedded=True)
    write_su(tmp_path / "su", VELOCITY.reshape(23, -1).T, order=">")
    inspect(tmp_path / "ieee", tmp_path / "hdf5")
    files = [{"file": file.name} for file in tmp_path.iterdir() if file.name != "rsf@"]
    write_segy(tmp_path / "turned", VELOCITY.transpose(0, 2, 1), SPACING)
    files += [{"file": "rsf@", "format": "raw", "axes": "zxy"}, {"file": "turned", "axes": "zyx"}]

    expected = traces(iwave, model_deck(FORMULA))
    for file in files:
        found = traces(iwave, model_deck(file, read=read), ranks=ranks)
        np.testing.assert_array_equal(found, expected, str(file))


PLACES = np.stack(np.meshgrid(10.0 * np.arange(-4, 25), 10.0 * np.arange(-2, 19)), axis=-1)


@pytest.mark.parametrize("numbers", [None, (189, 193), (9, 21)])
def test_coordinates_decide_the_axes(iwave, tmp_path, numbers):
    expected = traces(iwave, model_deck(FORMULA))
    for places in (PLACES[:, ::-1], PLACES[::-1], PLACES.transpose(1, 0, 2)[::-1]):
        write_map(tmp_path / "vp", places, numbers)
        np.testing.assert_array_equal(traces(iwave, model_deck({"file": "vp"})), expected)


def test_a_backward_and_crooked_line(tmp_path):
    line = PLACES[2:3, ::-1].copy()
    line[0, 5:20, 1] = 1.5
    write_map(tmp_path / "vp", line)
    inspect(tmp_path / "vp", tmp_path / "vp.h5")
    with h5py.File(tmp_path / "vp.h5") as file:
        assert file["values"][0].ravel() == pytest.approx((2000 + line[0] @ [1, 2])[::-1])


@pytest.mark.parametrize("lines", [slice(None), slice(2, 3)])
def test_a_gap_between_traces_is_refused(refused, tmp_path, lines):
    write_map(tmp_path / "vp", np.delete(PLACES, [7, 8, 9], axis=1)[lines], (189, 193))
    assert "fill the gaps" in refused(model_deck({"file": "vp"}))


def test_files_of_something_else_are_refused(refused, tmp_path):
    write_rsf(tmp_path / "vp", VELOCITY, SPACING, extra="unit1='s'")
    assert "z axis is in 's'" in refused(model_deck({"file": "vp"}))
    with h5py.File(tmp_path / "rho.h5", "w") as file:
        file["density"] = VELOCITY
    assert "only /density" in refused(model_deck({"file": "rho.h5"}))
    assert "&&" in refused(model_deck({"formula": "50 < z <= 100 ? 1500 : 2000"}))


def test_a_cube_with_a_missing_trace_is_refused(refused, tmp_path):
    write_segy(tmp_path / "vp", VELOCITY, SPACING)
    whole, trace = (tmp_path / "vp").read_bytes(), 240 + 4 * 23
    (tmp_path / "vp").write_bytes(whole[:-trace])
    assert "398 traces do not make lines of 21" in refused(model_deck({"file": "vp"}))
    (tmp_path / "vp").write_bytes(whole[: -30 * trace] + whole[-29 * trace :] + whole[-trace:])
    assert "not a regular cube: trace" in refused(model_deck({"file": "vp"}), ranks=3)


def test_another_grid_is_windowed_and_resampled(iwave, refused, tmp_path):
    """Linear interpolation is exact for this model."""
    spacing, origin = (7, 25, 4), (-30, -5, -8)
    z, y, x = np.meshgrid(
        *(origin[a] + spacing[a] * np.arange(n) for a, n in ((2, 70), (1, 9), (0, 40))),
        indexing="ij",
    )
    write_rsf(tmp_path / "vp", 2000.0 + x + 2 * y + 3 * z, spacing, origin, unit="km")
    found = traces(iwave, model_deck({"file": "vp"}), ranks=3)
    np.testing.assert_array_equal(found, traces(iwave, model_deck(FORMULA)))

    message = refused(model_deck({"file": "vp"}), "--set", "grid.points=[21, 22, 23]")
    assert "from 0 to 210 m in y, but the file only from -5 to 195 m" in message


def test_a_zero_is_not_averaged_away(refused, tmp_path):
    holed = VELOCITY.copy()
    holed[5, 5, 5] = 0
    write_rsf(tmp_path / "vp", holed, (11, 11, 11))
    assert "the value is 0 at node [5, 5, 5]" in refused(model_deck({"file": "vp"}))


def test_units_are_converted_and_never_guessed(iwave, refused, tmp_path):
    density = 1500 + Z
    write_rsf(tmp_path / "km_s", VELOCITY / 1000, SPACING)
    write_rsf(tmp_path / "labelled", VELOCITY / 1000, SPACING, extra='unit="km/s"')
    write_rsf(tmp_path / "g_cc", density / 1000, SPACING)
    write_rsf(tmp_path / "gpa", density * VELOCITY**2 / 1e9, SPACING)
    write_rsf(tmp_path / "cc_g", 1000 / density, SPACING)

    def deck(**model):
        return small_deck(model=model, time={"steps": 50, "dt": 0.001})

    rho, cc_g = {"file": "g_cc", "unit": "g/cm^3"}, {"file": "cc_g", "unit": "cc/g"}
    expected = traces(iwave, deck(velocity=FORMULA, density={"formula": "1500 + z"}))
    for model in (
        deck(velocity={"file": "km_s", "unit": "km/s"}, density=rho),
        deck(velocity={"file": "labelled"}, buoyancy=cc_g),
        deck(bulk_modulus={"file": "gpa", "unit": "GPa"}, buoyancy=cc_g),
    ):
        assert np.all(relative_error(traces(iwave, model), expected) < 1e-5)

    assert "'unit: km/s'" in refused(deck(velocity={"file": "km_s"}, density=rho), ranks=2)
    assert "'unit: g/cm^3'" in refused(deck(velocity=2000, density={"file": "g_cc"}))
    assert "'unit: GPa'" in refused(deck(bulk_modulus={"file": "gpa"}, density=rho))
    assert "'unit: cm^3/g'" in refused(deck(velocity=2000, buoyancy={"file": "cc_g"}))
    assert "not a unit of density" in refused(deck(velocity=2000, density={"file": "labelled"}))
    assert "looks like g/cm^3" in iwave(deck(velocity=2000, density=2.1)).stderr


def test_the_generated_model_written_out_gives_the_same_run(iwave, tmp_path):
    deck, out = ROOT / "inputs/seam_small.yaml", tmp_path / "seam.h5"
    assert inspect(deck, out, ranks=3)["shape"].startswith("216 x 56 x 140")
    assert "--overwrite" in execute("iwave_model", deck, out).errors[0]
    short = ("--set", "time.steps=2", "--set", "initial=noise")
    from_file = ("--set", f"model={{velocity: {{file: {out}}}, density: {{file: {out}}}}}")
    generated, read = iwave(deck, *short), iwave(deck, *short, *from_file, ranks=2)
    assert read.record["results"]["checksum"] == generated.record["results"]["checksum"]
