"""Times FMM3D on the particles in a result file of pvfmm_vlist, and prints seconds and error.

python fmm3d_peer.py potential.h5 TOLERANCE
"""

import sys
import time

import fmm3dpy
import h5py
import numpy as np

SAMPLES = 500


def main() -> None:
    with h5py.File(sys.argv[1]) as file:
        sources, charges = np.asfortranarray(file["positions"][...].T), file["charges"][...]
    start = time.perf_counter()
    found = fmm3dpy.lfmm3d(eps=float(sys.argv[2]), sources=sources, charges=charges, pg=1).pot
    seconds = time.perf_counter() - start
    sample = slice(None, None, max(len(charges) // SAMPLES, 1))
    exact = fmm3dpy.l3ddir(sources=sources, charges=charges, targets=sources[:, sample], pgt=1)
    print(seconds, np.linalg.norm(found[sample] - exact.pottarg) / np.linalg.norm(exact.pottarg))


if __name__ == "__main__":
    main()
