"""Exact 2-D waves in rock under water or under a free surface, by summing plane waves.

Time goes as exp(i w t) and x as exp(i k x). A plane wave in the rock is a column of
(ux, uz, sxz, szz). The frequency is complex, which damps what would wrap round.
"""

from dataclasses import dataclass

import numpy as np
from programs import ricker

WATER_SPEED, WATER_DENSITY = 1500.0, 1000.0


def modulus(density, speed, q, q_frequency, w):
    """Kjartansson's constant Q."""
    g = np.arctan(1 / q) / np.pi
    ratio = 1j * w / (2 * np.pi * q_frequency)
    return density * (speed * np.cos(np.pi * g / 2)) ** 2 * ratio ** (2 * g)


@dataclass
class Rock:
    velocity: float
    shear_velocity: float
    density: float
    q: float = np.inf
    shear_q: float = np.inf
    q_frequency: float = 1


class PlaneWaves:
    def __init__(self, rock, w, k):
        self.k = k
        self.m = modulus(rock.density, rock.velocity, rock.q, rock.q_frequency, w)
        self.mu = mu = modulus(rock.density, rock.shear_velocity, rock.shear_q, rock.q_frequency, w)
        a, b = (np.sqrt(k**2 - rock.density * w**2 / m) for m in (self.m, mu))
        self.decay = np.stack([a, b], -1)
        ik, both = 1j * k, mu * (k**2 + b**2)

        def going(s):  # as exp(-s decay z)
            p_wave = [ik, -s * a, -2 * s * mu * ik * a, both]
            s_wave = [s * b, ik, -both, -2 * s * mu * ik * b]
            return np.stack([np.stack(p_wave, -1), np.stack(s_wave, -1)], -1)

        self.down, self.up = going(1), going(-1)

    def radiated(self, source, w):
        """The amplitudes that go down and up from a source in the rock."""
        lam = self.m - 2 * self.mu
        fx, _, fz = source.get("force", [0, 0, 0])
        bulk = 0 if "force" in source else lam + 2 * self.mu / 3
        rate = source.get("moment_rate", [bulk, bulk, bulk, 0, 0, 0])
        xx, zz, xz = (rate[n] / (1j * w) for n in (0, 2, 4))
        jump = [xz / self.mu, zz / self.m, 1j * self.k * (xx - lam / self.m * zz) - fx, -fz]
        jump = np.stack(np.broadcast_arrays(*jump), -1)[..., None]
        both = np.linalg.solve(np.concatenate([self.down, -self.up], -1), jump)[..., 0]
        return both[:, :2], both[:, 2:]

    def state(self, waves, amplitudes, distance):
        return np.einsum("kcw,kw->kc", waves, amplitudes * np.exp(-self.decay * distance))

    def fields(self, state, w):
        """Pressure, vx and vz."""
        ux, uz, _, szz = state.T
        lam = self.m - 2 * self.mu
        dilatation = (szz + 2 * self.mu * 1j * self.k * ux) / self.m
        return [-(lam + 2 * self.mu / 3) * dilatation, 1j * w * ux, 1j * w * uz]


def response(rock, floor, source, depths, w, k):
    """For each depth and wavenumber. Without a floor, the rock has a free surface at z = 0."""
    waves = PlaneWaves(rock, w, k)
    top, zs = floor or 0, source["position"][2]
    decay = np.sqrt(k**2 - (w / WATER_SPEED) ** 2)
    to_uz = decay / (WATER_DENSITY * w**2)  # of a pressure that goes up
    direct = 1j * w * WATER_DENSITY / (2 * decay) * (zs < top)
    down, up = waves.radiated(source, w) if zs >= top else (np.zeros((len(k), 2)),) * 2

    # The unknowns are the waves that leave the boundary: P, S, and the pressure in the water.
    arriving = waves.state(waves.up, up, abs(zs - top))
    pressure = direct * np.exp(-decay * abs(zs - top))
    matrix = np.zeros((len(k), 3, 3), complex)
    matrix[:, :, :2] = waves.down[:, 1:]
    matrix[:, 0, 2], matrix[:, 2, 2] = -to_uz, floor is not None
    known = np.stack([-to_uz * pressure, 0 * k, -pressure], -1) - arriving[:, 1:]
    leaving = np.linalg.solve(matrix, known[..., None])[..., 0]

    for z in depths:
        if z < top:
            first = direct * np.exp(-decay * abs(z - zs))
            echo = leaving[:, 2] * np.exp(-decay * (top - z))
            vx = -k * (first + echo) / (w * WATER_DENSITY)
            yield [first + echo, vx, 1j * w * to_uz * (echo + np.sign(zs - z) * first)]
        else:
            side = (waves.down, down) if z > zs else (waves.up, up)
            state = waves.state(*side, abs(z - zs)) + waves.state(
                waves.down, leaving[:, :2], z - top
            )
            yield waves.fields(state, w)


def exact_traces(rock, floor, source, receivers, time):
    """[pressure, vx, vz][receiver][sample]. No receiver may be near the source's depth."""
    wavelet = source["wavelet"]["ricker"]
    period = 1.5 * time[-1]
    frequencies = np.arange(3.6 * wavelet["frequency"] * period) / period
    w = 2 * np.pi * frequencies - 6j / period
    fine = np.arange(0, period, 1e-3)
    spectrum = np.exp(-1j * np.outer(w, fine)) @ ricker(fine, **wavelet) * 1e-3
    spectrum[0] /= 2
    x, _, z = (np.array(receivers, float) - [source["position"][0], 0, 0]).T
    step = 2 * np.pi / (1.1 * rock.velocity * time[-1] + 2 * abs(x).max())
    highest = 1.5 * w[-1].real / rock.shear_velocity + 12 / abs(z - source["position"][2]).min()
    k = step * np.arange(-int(highest / step), int(highest / step) + 1)
    phases = np.exp(1j * np.outer(x, k)) * step / (2 * np.pi)
    sums = [
        np.einsum("rck,rk->cr", list(response(rock, floor, source, z, each, k)), phases)
        for each in w
    ]
    return (
        2 / period * np.einsum("wcr,w,wt->crt", sums, spectrum, np.exp(1j * np.outer(w, time))).real
    )
