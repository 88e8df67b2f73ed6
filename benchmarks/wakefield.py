"""pic_deposit's wakefield example beside WarpX: the answers and the speed."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Layout, Record, run_app, settings, thread_environment
from plasma import words

APP = "pic_deposit"
DECK = ROOT / "inputs/pic_wakefield.yaml"
UNIT_FIELD = 3.210701e6  # V: the peak field times the wavelength, for an a0 of 1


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


def wakefield(arguments: argparse.Namespace) -> None:
    """The whole example once in each code, and their differences on the way."""
    with tempfile.TemporaryDirectory() as scratch:
        ours, peer = Path(scratch, "ours"), Path(scratch)
        options = settings({"output": "{every: 300, particles: false}"})
        record = run_app(APP, DECK, Layout(threads=arguments.threads), options, ours)
        lines = peer_input(record["deck"]) + peer_diagnostics(300)
        seconds = run_peer(arguments.program, lines, arguments.threads, peer)
        script = ROOT / "benchmarks/wakefield_agreement.py"
        subprocess.run([sys.executable, script, ours, peer], check=True)
    # WarpX's steps that write files are left out, as ours are.
    theirs = sum(each for step, each in enumerate(seconds, 1) if step % 300 != 0)
    own = record["results"]["loop_seconds"]
    print(f"  WarpX {theirs:.1f} s, tuned {own:.1f} s: {theirs / own:.1f} times as fast")
