"""Periodic sums in NumPy, with conducting boundaries.

Stokes uses Beenakker's splitting, and so shares no formula with the program's, which is Hasimoto's.
"""

import itertools

import numpy as np
from scipy.special import erfc

DEPTH = 6.5


def short_part(d, densities, alpha):
    """Of one image. A source on its target gives only the correction of its own smooth part."""
    r = np.linalg.norm(d, axis=2)
    target, source = np.nonzero(r < DEPTH / alpha)
    d, r, q = d[target, source], r[target, source, None], densities[source]
    apart, r = r > 0, np.where(r > 0, r, 1)
    screened, bump = erfc(alpha * r) / r, 2 * alpha / np.sqrt(np.pi) * np.exp(-((alpha * r) ** 2))
    if densities.ndim == 1:
        potential = np.where(apart, screened, -2 * alpha / np.sqrt(np.pi))
        return target, np.c_[potential, -(screened + bump) * d / r**2] * q[:, None]
    own = np.where(apart, screened + (2 * (alpha * r) ** 2 - 3) * bump, -8 * alpha / np.sqrt(np.pi))
    along = (screened + (1 - 2 * (alpha * r) ** 2) * bump) * np.sum(d * q, axis=1)[:, None] / r**2
    return target, own * q + along * d


def smooth_part(sources, densities, targets, box, alpha):
    most = (DEPTH * alpha * box / np.pi).astype(int) + 1
    k = np.array(list(itertools.product(*(range(-n, n + 1) for n in most)))) * 2 * np.pi / box
    k2 = np.sum(k**2, axis=1)
    kept = (k2 > 0) & (k2 < (2 * alpha * DEPTH) ** 2) & (k[:, 0] >= 0)
    k, k2 = k[kept], k2[kept, None]
    s = k2 / (4 * alpha**2)
    weight = np.where(k[:, :1] > 0, 2, 1) * np.exp(-s) / k2 / box.prod()
    factors = np.exp(-1j * k @ sources.T) @ densities.reshape(len(sources), -1)
    if densities.ndim == 1:
        modes = 4 * np.pi * weight * factors * np.c_[np.ones(len(k)), 1j * k]
        modes_0 = [-np.pi * densities.sum() / (alpha**2 * box.prod()), 0, 0, 0]
    else:
        across = factors - k * np.sum(k * factors, axis=1)[:, None] / k2
        modes, modes_0 = 8 * np.pi * (1 + s + 2 * s**2) * weight * across, [0, 0, 0]
    return (np.exp(1j * targets @ k.T) @ modes).real + modes_0


def ewald(sources, densities, targets, box):
    """Potential and gradient of charges, or velocity of forces."""
    box = np.array(box, dtype=float)
    alpha = DEPTH / (0.9 * box.prod() ** (1 / 3))
    fields = smooth_part(sources, densities, targets, box, alpha)
    d = targets[:, None, :] - sources[None, :, :]
    d -= box * np.round(d / box)
    most = (DEPTH / alpha / box + 0.5).astype(int)
    for image in itertools.product(*(range(-n, n + 1) for n in most)):
        np.add.at(fields, *short_part(d + box * image, densities, alpha))
    return fields / (4 * np.pi if densities.ndim == 1 else 8 * np.pi)
