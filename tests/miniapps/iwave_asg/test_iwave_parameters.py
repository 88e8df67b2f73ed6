"""IWAVE's parameter files, in IWAVE's units, against closed forms."""

import numpy as np
import pytest
from programs import execute, relative_error, ricker
from seismic_files import geometry_header, write_rsf, write_su

PARAMETERS = """ =========== A shot in the style of IWAVE's own files ===========
    bulkmod = bm.rsf     buoyancy=by.rsf
      order = 4          spatial half-order
   #order=7            # cells = many, and 2 = two
        cfl = 0.75  cmin=1.0 cmax=4.5 dmin=0.8 dmax=3.0 sampord=1 printact=0 deriv=0 adjoint=0
        nr1=250 nl2=250 nr2=250 nl3=250 nr3=250 pmlampl=1.0
   source_p = "the source.su"
     data_p = p.su
"""
SAMPLES, MICROSECONDS, START = 101, 4000, -80  # the last in ms
TIME = START / 1e3 + MICROSECONDS / 1e6 * np.arange(SAMPLES)


def receivers_of(shot):
    return [np.add(shot, offset) for offset in ([150, 0, 35], [-83, 40, 120])]


def write_case(folder, shots, order="<"):
    """c = 2 m/ms and rho = 2 g/cm^3. The wavelet peaks at t = 0."""
    write_rsf(folder / "bm.rsf", np.full((25, 9, 41), 8.0), (10, 10, 10), origin=(1000, 0, 0))
    write_rsf(folder / "by.rsf", np.full((25, 9, 41), 0.5), (10, 10, 10), origin=(1000, 0, 0))
    wavelet = 3 * ricker(-0.15 + 0.002 * np.arange(151), 12, 0)
    headers = [geometry_header(shot, shot) | {109: ("h", -150)} for shot in shots]
    write_su(folder / "the source.su", [wavelet] * len(shots), order, 2000, headers)
    headers = [
        geometry_header(shot, receiver) | {109: ("h", START), 21: ("i", 77)}
        for shot in shots
        for receiver in receivers_of(shot)
    ]
    for name in ("p.su", "vz.su"):
        write_su(folder / name, np.zeros((len(headers), SAMPLES)), order, MICROSECONDS, headers)
    (folder / "shot.par").write_text(PARAMETERS)


def read(file, order="<"):
    traces = np.fromfile(file, [("header", "V240"), ("samples", f"{order}f4", SAMPLES)])
    return traces["header"].tobytes(), traces["samples"]


def run(folder, *arguments, **launch):
    return execute(
        "iwave_asg", "par=shot.par", *arguments, cwd=folder, folder=folder / "out", **launch
    )


def exact(shot, receiver):
    """dp/dt = -K div v + w delta gives p = w'(t - r/c) / (4 pi c^2 r), and an image above z = 0."""
    pressure = vz = 0
    for sign in (1, -1):
        ray = receiver - shot * np.array([1, 1, sign])
        r = np.linalg.norm(ray)
        late = TIME - r / 2000
        rate = 3 * (ricker(late + 1e-5, 12, 0) - ricker(late - 1e-5, 12, 0)) / 2e-2  # in 1/ms
        p = sign * rate / (4 * np.pi * 2**2 * r)
        near = sign * 3 * ricker(late, 12, 0) / (4 * np.pi * 8 * r**2)
        pressure, vz = pressure + p, vz + (p / (2 * 2) + near) * ray[2] / r
    return pressure, vz


@pytest.mark.parametrize(
    ("shots", "order", "ranks"),
    [([[1100, 20, 45]], ">", 1), ([[1100, 20, 45], [1230, 30, 62]], "<", 2)],
)
def test_the_data_files_get_the_exact_traces(tmp_path, shots, order, ranks):
    write_case(tmp_path, shots, order)
    headers = read(tmp_path / "p.su", order)[0]
    result = run(tmp_path, "data_v0=vz.su", "partask=2", "--out", "out", ranks=ranks)
    assert result.status == 0, result.stderr
    expected = np.array([exact(shot, r) for shot in shots for r in receivers_of(shot)])
    for n, name in enumerate(("p.su", "vz.su")):
        kept, traces = read(tmp_path / name, order)
        assert kept == headers
        assert relative_error(traces, expected[:, n]).max() < 0.01


def test_the_printed_deck_is_the_same_run(tmp_path, iwave):
    write_case(tmp_path, [[1100, 20, 45]])
    for name, value in (("bm.rsf", 8.0), ("by.rsf", 0.5)):
        write_rsf(tmp_path / name, np.full((25, 1, 41), value), (10, 10, 10), origin=(1000, 0, 0))
    (tmp_path / "shot.yaml").write_text(run(tmp_path, "nl1=100", "--print-deck").stdout)
    assert not read(tmp_path / "p.su")[1].any()
    assert run(tmp_path, "nl1=100", "--out", "out").status == 0
    from_deck = iwave(tmp_path / "shot.yaml")
    assert from_deck.record["deck"]["grid"]["dimensions"] == 2
    assert from_deck.record["deck"]["boundaries"]["free_surface"] is False
    np.testing.assert_allclose(
        read(tmp_path / "p.su")[1], from_deck.dataset("pressure") / 1e9, 1e-6
    )


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("movie_p=movie.rsf", "movie_p=movie.rsf is not supported"),
        ("deriv=1", "deriv=1 is not supported"),
        ("order=7", "from 1 to 6"),
        ("nr2=0", "nr2=0 makes that face a free surface"),
        ("cfl=fast", "is not a number"),
        ("data_v0=p.su", "another key writes too"),
        ("data_v1=none.su", "none.su"),
        ("source_p=p.su", "only zeros"),
        ("data_p=the source.su", "would be overwritten"),
        ("--set=time.end=1", "the data files fix the traces"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(tmp_path, argument, message):
    write_case(tmp_path, [[1100, 20, 45]])
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    result = run(tmp_path, argument)
    assert result.status == 2
    assert len(result.errors) == 1
    assert message in result.errors[0]
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_key_in_what_looks_like_a_comment_overwrites_nothing(tmp_path):
    write_case(tmp_path, [[1100, 20, 45]])
    field = (tmp_path / "p.su").read_bytes()
    (tmp_path / "field.su").write_bytes(field)
    with next(tmp_path.glob("*.par")).open("a") as file:
        file.write("# data_p = field.su\n")
    result = run(tmp_path)
    assert result.status == 2
    assert "write #data_p to leave it out" in result.errors[0]
    assert (tmp_path / "field.su").read_bytes() == field
