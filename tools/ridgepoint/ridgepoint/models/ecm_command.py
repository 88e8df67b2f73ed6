"""The command `ecm`."""

import argparse
import json
from dataclasses import replace
from typing import Any

from ridgepoint.errors import InputError
from ridgepoint.models.ecm import CoreModel, Prediction, predict_loops
from ridgepoint.models.in_core import from_counts
from ridgepoint.models.inputs import on_users_loops, read_inputs
from ridgepoint.models.kernel import Kernel
from ridgepoint.models.machine import LINE, Machine, read_machine
from ridgepoint.models.mca import from_mca
from ridgepoint.models.whole_program import (
    assessment,
)
from ridgepoint.tables import format_count, percent, show, table

Result = dict[str, Any]


def ecm_result(kernel: Kernel, machine: Machine, model: Prediction) -> Result:
    per_line = LINE / kernel.value_bytes
    predicted = machine.clock / model.node_cycles(kernel.workers)
    measured = kernel.updates / kernel.seconds if kernel.seconds else None
    return {
        "kernel": kernel.name,
        "workers": kernel.workers,
        "updates_a_line": per_line,
        "compiled": all(loop.counts and loop.counts.total for loop in kernel.loops),
        "arithmetic_cycles": model.core.arithmetic * per_line,
        "load_store_cycles": model.core.loads_and_stores * per_line,
        "levels": [
            {
                "name": level.name,
                "nearer_cache_keeps": flow.condition or None,
                "lines_in": flow.fetched / kernel.value_bytes,
                "lines_out": flow.evicted / kernel.value_bytes,
                "transfer_cycles": transfer * per_line,
                "cycles": cycles * per_line,
                "core_updates_per_s": machine.clock / cycles,
            }
            for level, flow, transfer, cycles in zip(
                machine.levels, model.flows, model.transfers, model.cycles, strict=True
            )
        ],
        "home": machine.levels[model.home].name,
        "saturation_cores": model.saturation,
        "predicted_updates_per_s": predicted,
        "measured_updates_per_s": measured,
        "error": predicted / measured - 1 if measured else None,
    }


def ecm_in_full(result: Result, cores: int) -> str:
    keys = ["nearer_cache_keeps", "lines_in", "lines_out", "transfer_cycles", "cycles"]
    rows = [
        [level["name"], *(level[key] for key in keys), level["core_updates_per_s"] / 1e6]
        for level in result["levels"]
    ]
    heading = ["data in", "nearer cache keeps", "lines in", "lines out", "transfer cycles"]
    heading += ["total cycles", "MLUP/s"]
    lines = [
        f"{result['kernel']}: one core, per cache line of {result['updates_a_line']:g} updates",
        f"In-core cycles: {show(result['arithmetic_cycles'])} for arithmetic, "
        f"{show(result['load_store_cycles'])} for loads and stores",
        table(heading, rows, names=2),
    ]
    if saturation := result["saturation_cores"]:
        enough = "" if saturation <= cores else f", but the machine has only {cores}"
        lines.append(
            "With the data in memory, its bandwidth is saturated by "
            f"{format_count(saturation, 'core')}{enough}."
        )
    lines.append(
        f"The working set fits in {result['home']}. Predicted on "
        f"{format_count(result['workers'], 'core')}: "
        f"{show(result['predicted_updates_per_s'] / 1e6)} MLUP/s"
    )
    if measured := result["measured_updates_per_s"]:
        lines[-1] += f"; measured {show(measured / 1e6)}, error {percent(result['error'], '+')}"
    return "\n".join(lines)


def ecm_in_brief(results: list[Result]) -> str:
    rows = [
        [
            *(result[key] for key in ("kernel", "home", "workers", "saturation_cores")),
            result["predicted_updates_per_s"] / 1e6,
            result["measured_updates_per_s"] and result["measured_updates_per_s"] / 1e6,
            percent(result["error"], "+"),
        ]
        for result in results
    ]
    heading = ["kernel", "data in", "cores", "cores to saturate", "predicted MLUP/s"]
    heading += ["measured MLUP/s", "error"]
    errors = [abs(result["error"]) for result in results if result["error"] is not None]
    close = sum(error <= 0.15 for error in errors)
    return table(heading, rows, 2) + (
        f"\n{close} of {len(errors)} predictions are within 15 % of the measurement."
        if errors
        else ""
    )


def ecm(arguments: argparse.Namespace) -> str:
    machine = read_machine(arguments.machine)
    if arguments.clock:
        if not all(level.link for level in machine.levels[1:]):
            raise InputError(
                f"--clock needs a 'link' for every level beyond L1, which {arguments.machine} "
                "lacks; measured bandwidths hold only at the clock at which they were measured"
            )
        machine = replace(machine, clock=1e9 * arguments.clock)
    inputs = read_inputs(arguments.kernels, machine, arguments.workers, arguments.core != "counts")
    kernels = {number: kernel for number, kernel in enumerate(inputs.kernels) if kernel.loops}
    if not kernels:
        raise InputError(
            "the ECM model needs a loop over a grid, and none of these kernels is one; use "
            "'ridgepoint predict' instead"
        )
    core: CoreModel = from_counts
    cpu = arguments.cpu or "native"
    if arguments.cpu and arguments.core != "mca":
        raise InputError("--cpu needs --core mca")
    if arguments.core == "mca":
        if not arguments.cpu and machine.source != "measured":
            raise InputError(
                f"--core mca cannot assume that {machine.name} is this processor; give llvm-mca's "
                "name for it with --cpu"
            )
        core = lambda kernel, loop, _: from_mca(kernel, loop, cpu)  # noqa: E731
    results = [
        ecm_result(kernel, machine, predict_loops(kernel, machine, core, not arguments.no_overlap))
        | (assessment(inputs.loops[number], machine) if number in inputs.loops else {})
        for number, kernel in kernels.items()
    ]
    if arguments.json:
        return json.dumps(results, indent=1)
    sources = dict.fromkeys(
        "the compiled loops" if result["compiled"] else "operation counts" for result in results
    )
    source = f"llvm-mca, for '{cpu}'" if arguments.core == "mca" else " and from ".join(sources)
    heading = (
        f"ECM model of {machine} at {machine.clock / 1e9:.3g} GHz\n"
        f"In-core times come from {source}. MLUP/s is million lattice updates per second."
    )
    parts = [ecm_in_full(result, machine.cores) for result in results]
    parts = [ecm_in_brief(results)] if len(results) > 4 and not arguments.full else parts
    return "\n\n".join([heading, *parts, *on_users_loops(inputs, machine)])
