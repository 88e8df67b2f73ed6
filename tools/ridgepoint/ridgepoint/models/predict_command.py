"""The command `predict`."""

import argparse
import json
from textwrap import fill
from typing import Any

from ridgepoint.errors import InputError, note
from ridgepoint.models.inputs import on_users_loops, on_workers, read_inputs
from ridgepoint.models.kernel import Kernel
from ridgepoint.models.machine import Machine, read_machine
from ridgepoint.models.offload import copy_seconds, seconds_on_gpu
from ridgepoint.models.predict import moved_to, predict_seconds
from ridgepoint.models.user_loops import UserLoop
from ridgepoint.models.whole_program import (
    assessment,
    on_gpu,
    program_in_words,
    program_on,
)
from ridgepoint.tables import percent, table

Result = dict[str, Any]


def on_target(
    kernel: Kernel, loop: UserLoop | None, machine: Machine, target: Machine, workers: int
) -> Result:
    if target.core:
        workers = 0 if loop and loop.is_serial else workers
        moved = on_workers(moved_to(kernel, machine, target), workers or kernel.workers, target)
        seconds, limit = predict_seconds(moved, target)
        return {"limit": limit, "workers": moved.workers, "seconds": seconds}
    devices = min(workers or 1, target.cores)
    if loop:
        return on_gpu(loop, kernel.seconds or predict_seconds(kernel, machine)[0], target, devices)
    seconds, limit = seconds_on_gpu(kernel, 1, target, devices)
    transfers = copy_seconds(2 * kernel.working_set, target, devices)
    return {"limit": limit, "workers": devices, "seconds": seconds, "transfer_seconds": transfers}


def predict_result(kernel: Kernel, machine: Machine) -> Result:
    seconds, limit = predict_seconds(kernel, machine)
    return {
        "kernel": kernel.name,
        "method": "loops" if kernel.loops else "idioms",
        "limit": limit,
        "workers": kernel.workers,
        "seconds": seconds,
        "measured_seconds": kernel.seconds,
        "error": seconds / kernel.seconds - 1 if kernel.seconds else None,
    }


def predictions_as_text(results: list[Result], machine: Machine, target: Machine | None) -> str:
    keys = ["kernel", "method", "limit", "workers", "seconds", "measured_seconds"]
    heading = ["kernel", "model", "limited by", "cores", "predicted (s)", "measured (s)", "error"]
    rows = [[*(result[key] for key in keys), percent(result["error"], "+")] for result in results]
    title = f"Predicted kernel times on {machine}"
    if target:
        title += f"\nThe target is {target}"
        heading += ["target limited by", "target cores" if target.core else "GPUs", "target (s)"]
        heading += ["speed-up"] if target.core else ["copies (s)", "speed-up"]
        for row, result in zip(rows, results, strict=True):
            row += [*result["target"].values(), result["speed_up"]]
    return f"{title}\n\n{table(heading, rows, names=3)}"


def predict(arguments: argparse.Namespace) -> str:
    machine = read_machine(arguments.machine)
    if arguments.to_workers and not arguments.to:
        raise InputError("--to-workers needs --to")
    target = read_machine(arguments.to, roofs_alone=True) if arguments.to else None
    workers = arguments.to_workers or 0
    inputs = read_inputs(arguments.kernels, machine, arguments.workers, compiled=True)
    for each in [machine, *([target] if target and target.core else [])]:
        if not (each.levels[-1].random_ns and each.levels[-1].streams):
            note(
                f"the machine file of {each} lacks the cost of random accesses or of many streams, "
                "so the times of kernels that have them are too optimistic"
            )
    results = [predict_result(kernel, machine) for kernel in inputs.kernels]
    for number, (kernel, result) in enumerate(zip(inputs.kernels, results, strict=True)):
        loop = inputs.loops.get(number)
        result |= assessment(loop, machine) if loop else {}
        if target:
            result["target"] = there = on_target(kernel, loop, machine, target, workers)
            result["speed_up"] = there["seconds"] and result["seconds"] / there["seconds"]
    wholes = [program_on(each, machine, target, workers) for each in inputs.programs if target]
    if arguments.json:
        named = [{"kernel": "whole program", "method": "program", **whole} for whole in wholes]
        return json.dumps(results + named, indent=1)
    parts = [predictions_as_text(results, machine, target), *on_users_loops(inputs, machine)]
    return "\n\n".join(parts + [fill(program_in_words(w, target), 100) for w in wholes if target])
