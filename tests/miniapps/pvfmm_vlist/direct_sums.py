"""The answers that the FMM is held to, and its files."""

import h5py
import numpy as np


def direct(sources, densities, targets):
    """Potential and gradient of charges, or velocity of forces. Coincident pairs give nothing."""
    parts = []
    for chunk in np.array_split(targets, len(targets) // 200 + 1):
        d = chunk[:, None, :] - sources[None, :, :]
        r = np.hypot(np.hypot(d[..., 0], d[..., 1]), d[..., 2])
        inverse = np.divide(1, r, out=np.zeros_like(r), where=r > 0)
        unit = d * inverse[..., None]
        if densities.ndim == 1:
            gradient = -np.einsum("ts,tsa->ta", inverse * densities * inverse, unit)
            parts.append(np.c_[inverse @ densities, gradient] / (4 * np.pi))
        else:
            along = np.einsum("tsa,sa->ts", unit, densities) * inverse
            parts.append((inverse @ densities + np.einsum("ts,tsa->ta", along, unit)) / (8 * np.pi))
    return np.concatenate(parts)


def error(found, expected):
    assert found.shape == expected.shape
    scale = np.abs(expected).max()
    return np.linalg.norm((found - expected) / scale) / np.linalg.norm(expected / scale)


def result(run, name):
    return run.dataset(name, "potential.h5")


def save(file, **datasets):
    with h5py.File(file, "w") as out:
        out.update(datasets)
    return {"file": str(file)}
