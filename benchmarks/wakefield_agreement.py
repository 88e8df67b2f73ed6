"""A wakefield run's differences from WarpX's, for `scripts/benchmark wakefield`."""

import sys
from pathlib import Path

import h5py
import numpy as np


def wake_errors(ours: Path, peer: Path, step: int) -> tuple[float, float]:
    """Of E_x along the axis: in its peak, and in the L2 norm. WarpX writes its fields at the cells'
    centres, so ours are averaged to those. The two windows may differ by a cell."""
    with h5py.File(ours / f"openpmd/step_{step:06}.h5") as file:
        mesh = file[f"data/{step}/meshes/E"]
        k, j = (n // 2 for n in mesh["x"].shape[:2])
        wake = mesh["x"][k : k + 2, j : j + 2].mean(axis=(0, 1))[2:-2]
        first, cell = mesh.attrs["gridGlobalOffset"][2], mesh.attrs["gridSpacing"][2]
    with h5py.File(peer / f"diags/full/openpmd_{step:06}.h5") as file:
        mesh = file[f"data/{step}/fields/E"]
        shift = round((first - mesh.attrs["gridGlobalOffset"][2]) / cell)
        expected = np.roll(mesh["x"][k, j], -shift)[2:-2]
    norm = np.linalg.norm(wake - expected) / np.linalg.norm(expected)
    return float(np.ptp(wake) / np.ptp(expected) - 1), float(norm)


def main(ours: Path, peer: Path) -> None:
    table = np.genfromtxt(ours / "energy.csv", delimiter=",", names=True)
    fields, particles = (
        np.loadtxt(peer / f"diags/reducedfiles/{name}.txt") for name in ("fields", "particles")
    )
    headings = "field energy", "kinetic energy", "wake's peak", "wake in L2"
    print("  step" + "".join(f"{heading:>16}" for heading in headings))
    # WarpX's antenna also sends a pulse backward, which is still in the box at the first output.
    for (step, _, field), kinetic in zip(fields[2:, :3], particles[2:, 2], strict=True):
        (own,) = table[table["step"] == step]
        errors = (
            (own["electric_J"] + own["magnetic_J"]) / field - 1,
            own["kinetic_J"] / kinetic - 1,
            *wake_errors(ours, peer, int(step)),
        )
        print(f"  {step:4.0f}" + "".join(f"{error:16.2%}" for error in errors))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
