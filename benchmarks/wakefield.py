"""pic_deposit's wakefield example beside WarpX: the answers and the speed. And the cost of balance."""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from harness import ROOT, Layout, Record, in_turn, print_times, run_app, settings, thread_environment

APP = "pic_deposit"
DECK = ROOT / "inputs/pic_wakefield.yaml"
LIGHT_SPEED = 299792458.0
UNIT_FIELD = 3.210701e6  # V: the peak field times the wavelength, for an a0 of 1


def words(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


def peer_input(deck: Record) -> list[str]:
    """A deck with one laser, one species and a window, in WarpX's terms. Its solver without
    dispersion along x is Cole and Karkkainen's. It gets our step and our filter."""
    (laser,), (species,), size = deck["lasers"], deck["species"], deck["grid"]["size"]
    density = species["density"]["formula"]
    for name, formula in deck["define"].items():
        density = density.replace(name, f"({formula})")
    keys = {
        "geometry.dims": 3,
        "geometry.prob_lo": "0 0 0",
        "geometry.prob_hi": words(size),
        "amr.n_cell": words(deck["grid"]["cells"]),
        "amr.max_grid_size": max(deck["grid"]["cells"]),
        "amr.max_level": 0,
        "boundary.field_lo": "pml pml pml",
        "boundary.field_hi": "pml pml pml",
        "max_step": deck["time"]["steps"],
        "warpx.const_dt": deck["time"]["dt"],
        "warpx.filter_npass_each_dir": "1 0 0",
        "warpx.do_moving_window": 1,
        "warpx.moving_window_dir": "x",
        "warpx.moving_window_v": 1,
        "algo.maxwell_solver": "ckc",
        "algo.particle_shape": deck["scheme"]["shape"],
        "particles.species_names": "electrons",
        "electrons.species_type": "electron",
        "electrons.injection_style": "NUniformPerCell",
        "electrons.num_particles_per_cell_each_dim": words(species["per_cell"]),
        "electrons.profile": "parse_density_function",
        "electrons.density_function(x,y,z)": f'"{density}"',
        "electrons.density_min": 1,
        "electrons.momentum_distribution_type": "at_rest",
        "electrons.do_continuous_injection": 1,
        "lasers.names": "pulse",
        "pulse.profile": "Gaussian",
        "pulse.position": words([laser["position"], size[1] / 2, size[2] / 2]),
        "pulse.direction": "1 0 0",
        "pulse.polarization": "0 1 0",
        "pulse.e_max": laser["a0"] * UNIT_FIELD / laser["wavelength"],
        "pulse.wavelength": laser["wavelength"],
        "pulse.profile_waist": laser["waist"],
        "pulse.profile_duration": laser["duration"],
        "pulse.profile_t_peak": 3 * laser["duration"],
        "pulse.profile_focal_distance": laser["focus"] - laser["position"],
    }
    return [f"{key} = {value}" for key, value in keys.items()]


def peer_diagnostics(every: int) -> list[str]:
    return [
        "warpx.reduced_diags_names = fields particles",
        "fields.type = FieldEnergy",
        f"fields.intervals = {every}",
        "particles.type = ParticleEnergy",
        f"particles.intervals = {every}",
        "diagnostics.diags_names = full",
        "full.diag_type = Full",
        f"full.intervals = {every}",
        "full.format = openpmd",
        "full.openpmd_backend = h5",
        "full.fields_to_plot = Ex",
    ]


def run_peer(program: str, lines: list[str], threads: int, folder: Path) -> list[float]:
    """Returns the seconds of each step."""
    (folder / "inputs").write_text("\n".join(lines) + "\n")
    log = subprocess.check_output(
        [program, "inputs"], cwd=folder, env=thread_environment(threads), text=True
    )
    return [float(text) for text in re.findall(r"This step = (\S+) s", log)]


def compare(ours: Path, peer: Path, deck: Record) -> None:
    """WarpX writes its fields at the cells' centres, so ours are averaged to those."""
    table = np.genfromtxt(ours / "energy.csv", delimiter=",", names=True)
    fields, particles = (
        np.loadtxt(peer / f"diags/reducedfiles/{name}.txt") for name in ("fields", "particles")
    )
    print("  step   field energy   kinetic energy   wake's peak   wake, L2")
    for row, kinetic in zip(fields[2:], particles[2:, 2], strict=True):
        step = int(row[0])
        (own,) = table[table["step"] == step]
        with h5py.File(ours / f"openpmd/step_{step:06}.h5") as file:
            mesh = file[f"data/{step}/meshes/E"]
            j, k = deck["grid"]["cells"][1] // 2, deck["grid"]["cells"][2] // 2
            wake = mesh["x"][k : k + 2, j : j + 2].mean(axis=(0, 1))
            first, cell = mesh.attrs["gridGlobalOffset"][2], mesh.attrs["gridSpacing"][2]
        with h5py.File(peer / f"diags/full/openpmd_{step:06}.h5") as file:
            mesh = file[f"data/{step}/fields/E"]
            shift = round((first - mesh.attrs["gridGlobalOffset"][2]) / cell)
            expected = np.roll(mesh["x"][k, j], -shift)[2:-2]
        errors = (
            (own["electric_J"] + own["magnetic_J"]) / row[2] - 1,
            own["kinetic_J"] / kinetic - 1,
            np.ptp(wake[2:-2]) / np.ptp(expected) - 1,
            np.linalg.norm(wake[2:-2] - expected) / np.linalg.norm(expected),
        )
        print(f"  {step:4}" + "".join(f"{error:15.2%}" for error in errors), flush=True)


def wakefield(arguments: argparse.Namespace) -> None:
    """The whole example once in each code, and their differences on the way."""
    with tempfile.TemporaryDirectory() as scratch:
        ours, peer = Path(scratch, "ours"), Path(scratch)
        options = settings({"output": "{every: 300, particles: false}"})
        record = run_app(APP, DECK, Layout(threads=arguments.threads), options, ours)
        lines = peer_input(record["deck"]) + peer_diagnostics(300)
        seconds = run_peer(arguments.program, lines, arguments.threads, peer)
        compare(ours, peer, record["deck"])
    # WarpX's steps that write files are left out, as ours are.
    theirs = sum(each for step, each in enumerate(seconds, 1) if step % 300 != 0)
    own = record["results"]["loop_seconds"]
    print(f"  WarpX {theirs:.1f} s, tuned {own:.1f} s: {theirs / own:.1f} times as fast")


def ball(centre: float, speed: float) -> Record:
    offsets = [f"({axis} - {centre * 8.064e-6})" for axis in "xyz"]
    square = "+".join(f"{each}^2" for each in offsets)
    return {
        "name": "electrons",
        "charge": -1,
        "mass": 1,
        "density": {"formula": f"{square} < 1.7e-6^2 ? 1e23 : 0"},
        "per_cell": 400,
        "thermal": 0.1,
        "momentum": [{"formula": f"{speed} / 1.7e-6 * {each}"} for each in offsets],
    }


def balance(arguments: argparse.Namespace) -> None:
    """Two ranks with and without balance, and the fullest of many ranks."""

    def run(layout: Layout, keys: dict[str, object]) -> Record:
        return run_app(APP, arguments.deck, layout, settings({"time.steps": 40} | keys))

    def nanoseconds(keys: dict[str, object]) -> float:
        return float(1e9 / run(Layout(2), keys)["fom"]["value"])

    balls = {"off-centre ball": ball(0.25, 0), "expanding ball": ball(0.4, 0.8)}
    cases: dict[str, dict[str, object]] = {"uniform": {}}
    cases |= {name: {"species": json.dumps([each])} for name, each in balls.items()}
    for name, keys in cases.items():
        print(name)
        contenders = {
            "equal cuts": partial(nanoseconds, keys | {"parallel.balance": "false"}),
            "balanced": partial(nanoseconds, keys),
        }
        print_times(in_turn(contenders, arguments.repeats), "equal cuts")
        for ranks in arguments.ranks if keys else []:
            for label, value in (("equal cuts", "false"), ("balanced", "true")):
                results = run(Layout(ranks), keys | {"parallel.balance": value})["results"]
                fullest = results["most_particles_on_a_rank"] * ranks / results["particles"]
                print(f"  {ranks} ranks, {label}: the fullest has {fullest:.2f} times the mean")
