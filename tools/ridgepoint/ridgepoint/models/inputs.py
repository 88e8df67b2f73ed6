"""What the models are given: runs, kernels in YAML, and the loops of users' programs."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ridgepoint.errors import InputError, note
from ridgepoint.idioms.loops_file import is_loops_file
from ridgepoint.models.compiled_loop import with_compiled_counts
from ridgepoint.models.kernel import Kernel
from ridgepoint.models.loop_file import read_kernel_file
from ridgepoint.models.machine import Machine
from ridgepoint.models.runs import Run, read_run, tell_apart
from ridgepoint.models.user_loops import UserLoop, UserProgram, read_user_program
from ridgepoint.models.whole_program import assessments_as_text
from ridgepoint.tables import format_count


@dataclass
class Inputs:
    kernels: list[Kernel] = field(default_factory=list)
    loops: dict[int, UserLoop] = field(default_factory=dict)  # by their places in `kernels`
    programs: list[UserProgram] = field(default_factory=list)


def on_workers(kernel: Kernel, workers: int, machine: Machine) -> Kernel:
    if workers > machine.cores:
        note(
            f"{kernel.name} is modelled on {format_count(machine.cores, 'core')} instead of "
            f"{workers}, because {machine.name} has no more"
        )
        workers = machine.cores
    return kernel if workers == kernel.workers else replace(kernel, workers=workers, seconds=None)


def is_comparable(path: Path, processor: str, machine: Machine) -> bool:
    if processor not in (machine.name, ""):
        note(
            f"{path} ran on {processor}, not on {machine.name}, so its measured times are not "
            "compared with the model"
        )
    return processor in (machine.name, "")


def as_compiled(kernel: Kernel, run: Run) -> Kernel:
    """If the program is still the one that made the run, and its loops can be found."""
    with suppress(InputError, OSError):
        if kernel.program and kernel.program.stat().st_mtime <= run.file.stat().st_mtime:
            return with_compiled_counts(kernel)
    return kernel


def read_inputs(paths: list[Path], machine: Machine, workers: int | None, compiled: bool) -> Inputs:
    """A measured time is kept only where it can be compared with the model."""
    found = Inputs()
    records = [
        p for p in paths if (p.is_dir() or p.suffix.lower() == ".json") and not is_loops_file(p)
    ]
    runs = dict(zip(records, tell_apart([read_run(path) for path in records]), strict=True))

    def add(kernel: Kernel, comparable: bool, prefix: str = "") -> Kernel:
        seconds = kernel.seconds if comparable else None
        kernel = replace(kernel, name=prefix * (len(paths) > 1) + kernel.name, seconds=seconds)
        found.kernels.append(on_workers(kernel, workers or kernel.workers, machine))
        return found.kernels[-1]

    for path in paths:
        if run := runs.get(path):
            comparable = is_comparable(path, run.processor, machine)
            for kernel in run.kernels:
                own = as_compiled(kernel, run) if compiled and comparable else kernel
                add(own, comparable, f"{run.label}: ")
        elif is_loops_file(path):
            program = read_user_program(path, machine, compiled)
            comparable = is_comparable(path, program.processor, machine)
            loops = []
            for loop in program.loops:
                loops.append(replace(loop, kernel=add(loop.kernel, comparable, f"{path.stem}: ")))
                found.loops[len(found.kernels) - 1] = loops[-1]
            is_timed = all(loop.kernel.seconds for loop in loops)
            found.programs.append(
                replace(program, loops=loops, seconds=program.seconds if is_timed else None)
            )
        else:
            add(read_kernel_file(path), True)
    return found


def on_users_loops(inputs: Inputs, machine: Machine) -> list[str]:
    return [assessments_as_text(program.loops, machine) for program in inputs.programs]
