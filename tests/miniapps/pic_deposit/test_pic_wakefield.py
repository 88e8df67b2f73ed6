"""A whole wakefield run: on any ranks, through restarts, and in its files."""

import h5py
import numpy as np
import pytest
from openpmd_validator.check_h5 import check_file
from openpmd_viewer import OpenPMDTimeSeries
from pic_decks import CHARGE, MASS, C, apart, energies, fields, last_file, read, wakefield_deck
from ridgepoint.reports.physics import physics_chart

STOP = "--set=checkpoint.wall_limit=1e-9"


def beams(run):
    return np.genfromtxt(run.folder / "beams.csv", delimiter=",", names=True, ndmin=1)


def assert_same(run, expected, limit=1e-10):
    assert run.record["results"]["particles"] == expected.record["results"]["particles"]
    assert apart(fields(run), fields(expected)) < limit
    for column in ("kinetic_J", "entered_J", "left_J"):
        assert apart(energies(run)[column], energies(expected)[column]) < limit
    assert apart(beams(run)["emittance_y_m"], beams(expected)["emittance_y_m"]) < limit


def test_ranks_threads_and_variants_change_only_round_off(pic, separate):
    deck = wakefield_deck()
    plain = pic(deck, "--variant=reference")
    assert_same(pic(deck, threads=2), plain)
    for ranks in ([5, 1, 1], [1, 3, 2]):
        assert_same(pic(deck | {"parallel": {"ranks": ranks}}, ranks=int(np.prod(ranks))), plain)
    separate()
    assert_same(pic(deck, ranks=2), plain)


def test_single_precision_follows_double(pic):
    single = pic(wakefield_deck(scheme={"precision": "single"}), ranks=2)
    assert apart(fields(single), fields(pic(wakefield_deck()))) < 1e-2


def test_restarts_on_other_ranks_repeat_the_run(pic):
    """A file in the place of a folder ends each run just after its checkpoint."""
    deck = wakefield_deck()
    deck["diagnostics"]["every"] = 20
    run = pic(deck, STOP, status=75, ranks=3)
    (run.folder / "openpmd").touch()
    for ranks, last in ((2, 50), (4, 110)):  # before the window starts, and after
        options = f"--set=time.steps={last + 1}", f"--set=checkpoint.every={last}"
        pic(deck, "--restart", *options, out=run.folder, ranks=ranks, status=1)
        with h5py.File(run.folder / "checkpoint.h5") as file:
            assert file.attrs["step"] == last
    (run.folder / "openpmd").unlink()
    pic(deck, "--restart", out=run.folder, ranks=3)
    assert_same(run, pic(deck))


def test_a_checkpoint_of_another_laser_is_refused(pic):
    run = pic(wakefield_deck(), STOP, status=75)
    changed = "--set=lasers.0.a0=1"
    (error,) = pic(wakefield_deck(), "--restart", changed, out=run.folder, status=2).errors
    assert "its lasers is" in error


def test_the_small_files_agree_with_the_large_ones(pic):
    run = pic(wakefield_deck(), ranks=3)
    (small,) = (run.folder / "reduced").iterdir()
    for file in (small, last_file(run)):
        assert tuple(check_file(str(file))) == (0, 0)
    whole, cut = (
        OpenPMDTimeSeries(str(run.folder / n), backend="h5py") for n in ("openpmd", "reduced")
    )
    for component in "xz":
        volume, axes = whole.get_field("E", component, iteration=150)
        plane, plane_axes = cut.get_field("E", component, iteration=150)
        assert apart(plane, volume[4:6].mean(axis=0) if component == "z" else volume[5]) < 1e-15
        assert plane_axes.x == pytest.approx(axes.x, rel=1e-12, abs=0)

    position, weight = (read(run, f"particles/electrons/{n}") for n in ("position", "weighting"))
    u = read(run, "particles/electrons/momentum") / (MASS * C)
    energy = (np.sqrt(1 + (u**2).sum(axis=0)) - 1) * MASS * C**2 / CHARGE
    assert axes.xmin <= position[0].min() < position[0].max() < axes.xmax + 2 * axes.dx
    with h5py.File(small) as file:
        found = {name: item[...] for name, item in file["data/150/histograms/electrons"].items()}
    spectrum = np.histogram(energy, found["energy_edges"], weights=weight)[0]
    assert apart(found["energy"], spectrum) < 1e-12
    edges = found["uy_edges"], found["y_edges"]
    assert apart(found["y_uy"], np.histogram2d(u[1], position[1], edges, weights=weight)[0]) < 1e-12

    beam, (row,) = energy >= 1e4, beams(run)
    moments = np.cov(position[2, beam], u[2, beam], aweights=weight[beam], bias=True)
    expected = {
        "particles": beam.sum(),
        "charge_C": -CHARGE * weight[beam].sum(),
        "energy_eV": np.average(energy[beam], weights=weight[beam]),
        "size_z_m": moments[0, 0] ** 0.5,
        "emittance_z_m": np.linalg.det(moments) ** 0.5,
    }
    assert 100 < beam.sum() < len(beam)
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_report_shows_the_last_wake_where_the_window_is(pic):
    deck = wakefield_deck()
    deck["diagnostics"]["every"] = 50
    run = pic(deck)
    figure = physics_chart("pic_deposit", run.folder)
    (axes,) = (each for each in figure.axes if "on the axis" in each.get_ylabel())
    x, field = axes.lines[0].get_data()
    series = OpenPMDTimeSeries(str(run.folder / "openpmd"), backend="h5py")
    volume, places = series.get_field("E", "x", iteration=150)
    assert x * 1e-6 == pytest.approx(places.x, rel=1e-9, abs=0)
    assert apart(field * 1e9, volume[len(volume) // 2, volume.shape[1] // 2]) < 1e-14
    assert "Spectrum of electrons" in [each.get_title() for each in figure.axes]
