"""Good files for each parser. As a program, it writes them into a folder for each."""

import io
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from decks import DECKS
from miniapps.dg_octree.dg_meshes import inp, msh
from miniapps.iwave_asg.seismic_files import geometry_header, write_rsf, write_segy, write_su
from miniapps.xgc_push.xgc_decks import geqdsk, mesh_files
from programs import ROOT

HEXAHEDRA = "*Heading\n** two\n*NODE\n" + "".join(
    f"{1 + x + 3 * y + 6 * z}, {x}, {y}, {z}\n" for z in (0, 1) for y in (0, 1) for x in (0, 1, 2)
)
HEXAHEDRA += "*Element, type=C3D8\n1, 1, 2, 5, 4,\n 7, 8, 11, 10\n2, 2, 3, 6, 5, 8, 9, 12, 11\n"
XYZ = "2\nProperties=species:S:1:pos:R:3:charge:R:1\nNa 0 0 0 1\nCl 2.8 0 0 -1\n"
PQR = (
    "REMARK a\nATOM 1 N ALA 1 1.5 -2.0 3.0 -0.3 1.8\nHETATM 2 O HOH A 2 4.0 5.0 6.0 0.4 1.5\nEND\n"
)
PREFIXES = {"iwave_asg": "seam", "pvfmm_vlist": "fmm", "stencil_idioms": "idioms"}


def written(write, *arguments, **options):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "file"), *arguments, **options)
        return Path(folder, "file").read_bytes()


def as_npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def decks_of(app):
    shipped = sorted((ROOT / "inputs").glob(f"{PREFIXES.get(app, app.split('_')[0])}*.yaml"))
    return [json.dumps(DECKS[app]), *(file.read_text() for file in shipped)]


def samples():
    cube = np.arange(1500.0, 1524).reshape(4, 2, 3)
    headers = [geometry_header((1, 2, 3), (4 + n, 5, 6)) for n in range(2)]
    traces = written(write_su, np.ones((2, 6)), microseconds=2000, headers=headers)
    square = mesh_files([(1, -1), (2, -1), (2, 1), (1, 1)], [(0, 1, 2), (0, 2, 3)])
    found = {
        **{app: decks_of(app) for app in DECKS},
        "formula": ["formula: 'z < a ? sqrt(b) : min(x, y)^2'\ndefine: {a: 2 * b, b: pi}\n"],
        "model": [
            written(write_rsf, cube, (10, 10, 5), embedded=True),
            written(write_segy, cube, (10, 10, 5)),
            written(write_segy, cube, (10, 10, 5), sample_format=1, endian="little"),
        ],
        "geometry": ["x,y,z\n1,2,3\n4,5,6\n", "Title\n\nX (km);Y;Depth\r\n1,5;2;3\r\n", traces],
        "wavelet": ["0\n1\n0.5\n", "# t (ms) value\n0 0\n2 1\n4 -1D0\n", traces],
        "particles": [
            "x y z q\n0 0 0 1\n1 2 3e-1 -1\n",
            '"1";"2,5";3;4\n'.encode("utf-16"),
            PQR,
            XYZ,
            as_npy(cube.reshape(6, 4)),
        ],
        "hexahedra": [HEXAHEDRA, inp(27)],
        "gmsh": [msh("2.2", 8), msh("2.2", 20, "<"), msh("4.1", 20), msh("4.1", 27, ">")],
        "triangles": ["\f".join(square)],
        "equilibrium": [geqdsk(size=(9, 9))],
        "machine": [(ROOT / "inputs/machines/sandy_bridge.json").read_text()],
    }
    return {
        reader: [sample.encode() if isinstance(sample, str) else sample for sample in each]
        for reader, each in found.items()
    }


if __name__ == "__main__":
    for reader, each in samples().items():
        folder = Path(sys.argv[1], reader)
        folder.mkdir(parents=True, exist_ok=True)
        for number, sample in enumerate(each):
            (folder / f"sample{number}").write_bytes(sample)
