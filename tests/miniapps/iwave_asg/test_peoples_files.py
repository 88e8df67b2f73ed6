"""Models, positions and wavelets as other programs and people save them."""

import re
import struct

import h5py
import numpy as np
import pytest
from programs import execute, relative_error, ricker, small_deck
from seismic_files import write_map, write_rsf, write_segy, write_su

Z, Y, X = np.meshgrid(*(10.0 * np.arange(n) for n in (23, 19, 21)), indexing="ij")
VELOCITY = 2000 + X + 2 * Y + 3 * Z
COLUMNS = [[1500, 1600, 1700], [2500, 2600, 2700]]


def converted(file, *options):
    """The values [z, y, x], the spacing and the origin."""
    run = execute("iwave_model", file, file.with_name("out.h5"), "--overwrite", *options)
    assert run.status == 0, run.stderr
    with h5py.File(file.with_name("out.h5")) as model:
        (values,) = model.values()
        return values[...], model.attrs["spacing"].tolist(), model.attrs["origin"].tolist()


def model_deck(name, **keys):
    return small_deck(model={"velocity": {"file": name, **keys}, "density": 1800})


def block(size, order, fields, first=1):
    """A header with `fields`, from byte number to (struct code, value)."""
    data = bytearray(size)
    for byte, (code, value) in fields.items():
        struct.pack_into(order + code, data, byte - first, value)
    return bytes(data)


def segy(traces, binary=(), header=(), order=">", after_header=b"", extension=None):
    """`traces` are lists of floats, or their bytes."""
    fields = {3217: ("H", 10_000), 3221: ("H", 3), 3225: ("h", 5), **dict(binary)}
    data = 3200 * b" " + block(400, order, fields, 3201) + after_header
    for n, trace in enumerate(traces):
        data += block(240, order, {181: ("i", 20 * n), **dict(header)})
        data += block(240, order, extension(n)) if extension else b""
        data += trace if isinstance(trace, bytes) else np.array(trace, order + "f4").tobytes()
    return data


REVISION_2 = {3501: ("B", 2), 3297: ("i", 0x01020304)}
END_TEXT = 3200 * b" " + "((SEG: EndText))".ljust(3200).encode("cp037")
IBM = [[0x435DC000, 0x44064000, 0x45006A40], [0x439C4000, 0x43A28000, 0x46000A8C]]
THREE_BYTES = [b"".join(v.to_bytes(3, "little") for v in column) for column in COLUMNS]


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(segy([struct.pack(">3I", *w) for w in IBM], {3225: ("h", 1)}), id="IBM"),
        pytest.param(segy(THREE_BYTES, {3225: ("h", 7)}, order="<"), id="three bytes"),
        pytest.param(segy(COLUMNS, REVISION_2 | {3217: ("H", 10)}), id="metres in revision 2"),
        pytest.param(
            segy(
                COLUMNS,
                REVISION_2 | {3221: ("H", 0), 3269: ("i", 3), 3217: ("H", 1), 3273: ("d", 10)},
                order="<",
            ),
            id="extended sampling",
        ),
        pytest.param(
            segy(COLUMNS, REVISION_2 | {3505: ("h", -1)}, after_header=END_TEXT), id="text"
        ),
        pytest.param(
            segy(COLUMNS, REVISION_2 | {3521: ("Q", 3700)}, after_header=bytes(100)), id="offset"
        ),
        pytest.param(
            segy(COLUMNS, REVISION_2 | {3529: ("i", -1)}) + END_TEXT[3200:], id="no counts"
        ),
        pytest.param(segy(COLUMNS, REVISION_2 | {3529: ("i", 1)}) + 3200 * b" ", id="trailer"),
        pytest.param(
            segy(COLUMNS, REVISION_2 | {3529: ("i", -1), 3513: ("Q", 2)}) + END_TEXT, id="trailers"
        ),
        pytest.param(
            segy(COLUMNS, REVISION_2 | {3507: ("i", 1)}, extension=lambda _: {}), id="extra header"
        ),
        pytest.param(
            segy(
                COLUMNS,
                REVISION_2 | {3502: ("B", 1), 3507: ("h", 1)},
                {181: ("i", 0)},
                extension=lambda n: {161: ("d", 20 * n), 233: ("8s", b"SEG00001")},
            ),
            id="coordinates in the extension",
        ),
    ],
)
def test_every_form_of_segy_gives_the_same_model(tmp_path, data):
    (tmp_path / "vp").write_bytes(data)
    values, spacing, _ = converted(tmp_path / "vp")
    assert values[:, 0].T.tolist() == COLUMNS
    assert (spacing[0], spacing[2]) == (20, 10)


@pytest.mark.parametrize("order", "<>")
def test_the_time_scalar_scales_the_delay(tmp_path, order):
    (tmp_path / "vp").write_bytes(segy(COLUMNS, (), {109: ("h", 200), 215: ("h", -10)}, order))
    assert converted(tmp_path / "vp")[2][2] == 20


def test_su_samples_in_another_byte_order_than_their_headers(tmp_path):
    header = block(240, "<", {115: ("H", 3)})
    (tmp_path / "vp").write_bytes(b"".join(header + struct.pack(">3f", *c) for c in COLUMNS))
    assert converted(tmp_path / "vp")[0][:, 0].T.tolist() == COLUMNS


def test_traces_that_start_at_different_depths_are_refused(refused, tmp_path):
    write_su(tmp_path / "vp", VELOCITY[:, 0].T, headers=[{109: ("h", n // 9)} for n in range(21)])
    assert "trace 10 starts at a depth of 1" in refused(model_deck("vp"))


@pytest.mark.parametrize(
    "keys",
    [
        "label1=X label2=Y label3=Z",
        'label1=Distance label2=Crossline label3="Depth (m)"',
        'label1="x/m" label2="Position y" label3="True vertical depth" # d1=7',
        "z_axis=3 x_axis=1 y_axis=2",
        "id1=1 id2=2 id3=0",
    ],
)
def test_rsf_axes_follow_their_labels(tmp_path, keys):
    (VELOCITY / 100).astype("f4").tofile(tmp_path / "vp.bin")
    (tmp_path / "vp").write_text(f"n1=21 n2=19 n3=23 d1=1 d2=2 d3=3 scale=2 in=vp.bin {keys}")
    values, spacing, _ = converted(tmp_path / "vp")
    np.testing.assert_allclose(values, VELOCITY, rtol=1e-6)
    assert spacing == [1, 2, 3]


def test_rsf_keys_that_contradict_each_other_are_refused(refused, tmp_path):
    write_rsf(tmp_path / "vp", VELOCITY, (10, 10, 10), extra="label1=Depth x_axis=1")
    assert "x_axis=1 contradicts label1=Depth" in refused(model_deck("vp"))


def in_time(file):
    write_rsf(file, VELOCITY, (10, 10, 0.004), extra='unit1="" label1="Two-way time"')


def turned(file):
    places = np.stack(np.meshgrid(10.0 * np.arange(21), 10.0 * np.arange(19)), axis=-1)
    write_map(file, places @ [[0.8, 0.6], [-0.6, 0.8]] + 300)


def in_feet(file):
    write_segy(file, VELOCITY / 0.3048, (33, 33, 33))
    data = file.read_bytes()
    file.write_bytes(data[:3254] + b"\0\2" + data[3256:])


@pytest.mark.parametrize(
    ("write", "key", "value"),
    [(in_time, "spacing", [10] * 3), (turned, "origin", [0] * 3), (in_feet, "unit", "ft/s")],
)
def test_the_tool_and_the_solver_give_one_verdict(iwave, refused, tmp_path, write, key, value):
    write(tmp_path / "vp")
    verdict = refused(model_deck("vp")).partition("the file needs")[2]
    assert verdict.startswith(f" the key '{key}'")
    assert verdict in execute("iwave_model", tmp_path / "vp").stdout
    named = execute("iwave_model", tmp_path / "vp", tmp_path / "vp.h5", "--name=velocity")
    assert (named.status, verdict in named.stderr) == (2, True)
    converted(tmp_path / "vp")
    others = {"origin": [0] * 3} if key != "origin" else {"spacing": [10] * 3}
    assert verdict in refused(model_deck("out.h5", **others), "--set=model.read=broadcast", ranks=2)

    direct = iwave(model_deck("vp", **{key: value})).dataset("pressure")
    converted(tmp_path / "vp", f"--{key}={value}")
    assert np.all(relative_error(iwave(model_deck("out.h5")).dataset("pressure"), direct) < 1e-5)


def test_a_file_that_does_not_say_where_its_values_lie_is_refused(refused, tmp_path):
    write_su(tmp_path / "su", np.full((42, 23), 2000), microseconds=10_000)
    assert "no spacing in x" in refused(model_deck("su"))
    VELOCITY.astype("f4").tofile(tmp_path / "raw")
    assert "needs 'axes'" in refused(model_deck("raw", format="raw"))


@pytest.mark.parametrize(
    "text",
    [
        "Name,East,North,Depth\nA,10,20,30\n",
        "FID,POINT_X,POINT_Y,POINT_Z\n1,10,20,30\n",
        "rec_z,rec_x_km,rec_y,src_x\n30,0.01,20,7\n",
        '"x" "y" "z"\n"1" 10 20 30\n',
        "10 20 30 #first\n",
        "src_x,src_y,depth,rec_x,rec_y,rec_depth\n1,2,3,10,20,30\n",
        "# x is east, y is north, z is down, on a line 12 km long\n10 20 30\n",
        "# x, y, z\nnorthing,easting,depth\n20,10,30\n",
        ",km,km,m\nname,x,y,z\nA,0.01,0.02,30\n",
        "# z, x, y in metres\n30 10 20\n",
    ],
)
def test_positions_go_by_their_names_and_units(iwave, tmp_path, text):
    (tmp_path / "p.csv").write_text(text)
    run = iwave(small_deck(receivers={"file": "p.csv"}))
    assert run.dataset("receivers").tolist() == [[10, 20, 30]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# units: km\n0.01 0.02 0.03\n", "mentions the unit 'km'"),
        ("# x y z in feet\n10 20 30\n", "mentions the unit 'feet'"),
        ("Position (km),,\nx,y,z\n0.01,0.02,0.03\n", "mentions the unit 'km'"),
        ("x,y,z,unit\n0.01,0.02,0.03,km\n", "mentions the unit 'km'"),
        ("sx,sy,z,gx,gy,gelev\n1,2,3,10,20,-30\n", "no column 'gz'"),
        ("# Column 1: depth\n# Column 2: x\n# Column 3: y\n30 10 20\n", "another order"),
        ("-10.000-20.000  3.000\n 10.000 20.000  3.000\n 11.000 20.000  3.000\n", "p.csv:1:"),
        ("0\t1\t2\n10\t20\t30\n", "only number the columns"),
        ('"x","y","z"\n"10","20","30","5"\n', "p.csv:2:"),
        ("name,x,y,z\nA,10,20,30\nB,11,21,31\n,21,41,61\n", "p.csv:4: .*total"),
        ("x y z (km)\n0.01 0.02 0.03\n", "meant for all three"),
        ("# lat lon elevation\n10 20 30\n", "no column 'x'"),
    ],
)
def test_doubtful_positions_are_refused(refused, tmp_path, text, message):
    (tmp_path / "p.csv").write_text(text)
    assert re.search(message, refused(small_deck(receivers={"file": "p.csv"})))


def test_too_many_receivers_are_refused_before_their_file_is_read(refused, tmp_path):
    (tmp_path / "p.csv").write_text("x,y,z\n" + "10,20,30\n" * 400_000 + "a broken row\n")
    deck = small_deck(receivers={"file": "p.csv", "sample_interval": 1e-9})
    assert re.search(r"a run with \d{6} traces of \d+ samples", refused(deck))


def test_wavelets_go_by_their_headings(iwave, tmp_path):
    def traces(header, *columns):
        np.savetxt(tmp_path / "w.csv", np.c_[columns], delimiter=",", header=header, comments="")
        source = {"position": [100, 90, 110], "wavelet": {"file": "w.csv"}}
        return iwave(small_deck(sources=[source])).dataset("pressure")

    index = np.arange(30)
    values = ricker(index / 256, 20, 0.05)
    expected = traces("", index / 256, values)
    for found in (
        traces("ms,amplitude", 1000 * index / 256, values),
        traces(",time,amplitude", index, index / 256, values),
        traces("# amplitude,t_us", values, 1e6 * index / 256),
    ):
        np.testing.assert_allclose(found, expected, atol=1e-5 * np.abs(expected).max())
