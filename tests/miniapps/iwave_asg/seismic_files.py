"""Writes and reads seismic files with segyio and NumPy, independently of the programs."""

import struct

import numpy as np
import segyio

FIELD = segyio.TraceField


def write_segy(
    path, cube, spacing, sample_format=5, endian="big", by_crossline=False, numbered=True
):
    """`cube` is [z, y, x]. Coordinates are in decimetres."""
    nz, ny, nx = cube.shape
    spec = segyio.spec()
    spec.format, spec.endian, spec.samples, spec.tracecount = (
        sample_format,
        endian,
        range(nz),
        nx * ny,
    )
    columns = [(i, j) for j in range(ny) for i in range(nx)]
    with segyio.create(path, spec) as file:
        for n, (i, j) in enumerate(sorted(columns) if by_crossline else columns):
            file.header[n] = {
                FIELD.INLINE_3D: 100 + 2 * j if numbered else 0,
                FIELD.CROSSLINE_3D: 7 + i if numbered else 0,
                FIELD.SourceGroupScalar: -10,
                FIELD.CDP_X: round(10 * i * spacing[0]),
                FIELD.CDP_Y: round(10 * j * spacing[1]),
            }
            file.trace[n] = np.ascontiguousarray(cube[:, j, i], dtype=file.dtype)
        file.bin[segyio.BinField.Interval] = round(1000 * spacing[2])


def write_map(path, places, number_bytes=None):
    """A SEG-Y model of v = 2000 + x + 2 y + 3 z, for [line, trace, (x, y)] in metres."""
    spec = segyio.spec()
    spec.format, spec.samples, spec.tracecount = 5, range(23), places[..., 0].size
    with segyio.create(path, spec) as file:
        for n, index in enumerate(np.ndindex(places.shape[:2])):
            x, y = places[index]
            numbers = dict(zip(number_bytes or (), np.add(index, 1).tolist(), strict=False))
            file.header[n] = {71: -10, 181: round(10 * x), 185: round(10 * y), **numbers}
            file.trace[n] = (2000 + x + 2 * y + 30 * np.arange(23)).astype("f4")
        file.bin[segyio.BinField.Interval] = 10_000


def write_rsf(path, cube, spacing, origin=(0, 0, 0), unit="m", embedded=False, extra=""):
    scale = {"m": 1, "km": 1000}[unit]
    header = "1.8 sfspike: a@b\n\tn1=3 d1=99\n1.8 sfput: a@b\n"
    for number, axis in ((1, 2), (2, 0), (3, 1)):
        header += (
            f"\tn{number}={cube.shape[2 - axis]} d{number}={spacing[axis] / scale} "
            f'o{number}={origin[axis] / scale} unit{number}="{unit}" label{number}="an axis"\n'
        )
    samples = cube.transpose(1, 2, 0).astype(">f4" if embedded else "<f4").tobytes()
    if embedded:
        header += f'{extra} data_format="xdr_float" in="stdin"\n\f\f\x04'
        path.write_bytes(header.encode() + samples)
    else:
        path.write_text(header + f'{extra} data_format="native_float" in="/gone/{path.name}@"\n')
        path.with_name(path.name + "@").write_bytes(samples)


def write_su(path, traces, order="<", microseconds=0, headers=None):
    """`headers` has, for each trace, a dictionary from byte number to (struct code, value)."""
    with path.open("wb") as file:
        for n, trace in enumerate(traces):
            header = bytearray(240)
            fields = {
                115: ("H", len(trace)),
                117: ("H", microseconds),
                **(headers[n] if headers else {}),
            }
            for byte, (code, value) in fields.items():
                struct.pack_into(order + code, header, byte - 1, value)
            file.write(header + np.asarray(trace, order + "f4").tobytes())


def geometry_header(source, receiver):
    values = {
        73: source[0],
        77: source[1],
        45: -source[2],
        81: receiver[0],
        85: receiver[1],
        41: -receiver[2],
    }
    return {
        69: ("h", -100),
        71: ("h", -100),
        **{b: ("i", round(100 * v)) for b, v in values.items()},
    }


def read_shot(path):
    """Traces, the sample interval in seconds, and each trace's shot number, source and receiver."""
    su = path.suffix == ".su"
    opener = segyio.su.open if su else segyio.open
    with opener(path, ignore_geometry=True, endian="little" if su else "big") as file:

        def column(field, scalar=None):
            values = file.attributes(field)[:].astype(float)
            return values if scalar is None else values / -file.attributes(scalar)[:]

        xy, z = FIELD.SourceGroupScalar, FIELD.ElevationScalar
        return {
            "traces": file.trace.raw[:],
            "interval": column(FIELD.TRACE_SAMPLE_INTERVAL) / 1e6,
            "shot": column(FIELD.FieldRecord),
            "offset": column(FIELD.offset),
            "source": np.c_[
                column(FIELD.SourceX, xy), column(FIELD.SourceY, xy), column(FIELD.SourceDepth, z)
            ],
            "receiver": np.c_[
                column(FIELD.GroupX, xy),
                column(FIELD.GroupY, xy),
                -column(FIELD.ReceiverGroupElevation, z),
            ],
        }
