"""Runs a miniapp on a case, and puts into words how that went wrong."""

import os
import re
import signal
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ridgepoint.binaries import optional_output
from ridgepoint.errors import InputError
from ridgepoint.exercises.definition import Case
from ridgepoint.exercises.work import Work
from ridgepoint.files import Item, read_json
from ridgepoint.launcher import AS_ROOT, SHARED_CORES, one_node_environment
from ridgepoint.processes import Ending, run_for
from ridgepoint.programs import complaint

CAUSES: dict[int, str] = {
    signal.SIGSEGV: "a bad address: an index out of range, a misaligned vector, or a full stack",
    signal.SIGBUS: "a bad address",
    signal.SIGFPE: "a division of integers by zero",
    signal.SIGILL: "an instruction that this processor lacks, or a trap",
    signal.SIGABRT: "abort(), an uncaught exception, or a damaged heap",
    signal.SIGKILL: "killed, perhaps for want of memory",
}


class Fault(Exception):
    """What is wrong with a kernel: a verdict, and then its details."""

    def __init__(self, *lines: str) -> None:
        super().__init__(lines[0])
        self.lines = list(lines)


@dataclass(frozen=True)
class Launch:
    case: Case
    variant: str
    plugin: Path | None
    seconds: float
    options: Sequence[str] = ()
    cores: Collection[int] = ()  # that it has to itself; none if it is not timed
    environment: dict[str, str] = field(default_factory=dict)


def command_of(work: Work, launch: Launch) -> list[str]:
    """With the deck of the exercise, and not the team's copy."""
    case, exercise = launch.case, work.exercise
    command = work.kit.launcher.start(case.ranks) if case.ranks > 1 else []
    command += [str(work.kit.programs / exercise.app), str(exercise.folder / "deck.yaml")]
    command += [f"--plugin={launch.plugin}"] if launch.plugin else []
    command += [f"--variant={launch.variant}", *launch.options]
    return command + [f"--set={key}={value}" for key, value in case.settings.items()]


def environment_of(threads: int, scratch: str) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("OMP_")}
    return one_node_environment(scratch) | inherited | {"OMP_NUM_THREADS": str(threads)}


def crash_site(output: str, plugin: Path | None) -> list[str]:
    frames = re.findall(r"^frame: (0x[0-9a-f]+) (.*)$", output, re.MULTILINE)
    for offset in (offset for offset, library in frames if library == str(plugin)):
        places = optional_output("addr2line", "-i", "-e", plugin, offset).splitlines()
        if own := [place for place in places if "kernel.cpp:" in place and ":?" not in place]:
            return ["near " + own[0][own[0].rindex("kernel.cpp:") :].split()[0]]
    return []


def fault_of(ending: Ending, launch: Launch) -> Fault:
    output = ending.output
    if verdict := re.search(r"^verdict: (.*)$", output, re.MULTILINE):
        return Fault(*verdict[1].split("|"))
    if ending.status is None:
        waits = ", or a wait for a message that is never sent" if launch.case.ranks > 1 else ""
        return Fault(
            f"the run has not ended in {launch.seconds:.0f} s: an endless loop{waits}?",
            "if the machine is just slow, raise --timeout",
        )
    if missing := re.search(r"cannot load .*undefined symbol: (\S+)", output):
        name = optional_output("c++filt", missing[1]) or missing[1]
        return Fault(f"{name} is not defined; compare with task.hpp")
    # From the exercise's own handler, from Open MPI's launcher, or from MPICH's.
    caught = re.search(r"(?:^signal:|exited on signal|\(signal) (\d+)", output, re.MULTILINE)
    if number := int(caught[1]) if caught else max(-ending.status, 0):
        cause = CAUSES.get(number, "a signal")
        said = [line.strip() for line in output.splitlines() if re.search(r"what\(\)|Assert", line)]
        return Fault(f"a crash ({cause})", *crash_site(output, launch.plugin), *said[:1])
    if ending.status == 0:
        return Fault("the program ended before its run was done")
    if re.search("MPI_ERR_TRUNCATE|Message truncated", output):
        return Fault("a message is longer than the data that were to receive it")
    if "as root" in output:
        raise InputError(AS_ROOT)
    return Fault(f"the run failed: {complaint(output)}")


def run_case(work: Work, launch: Launch, keep_in: Path | None = None) -> Item:
    """Returns the run record."""
    with tempfile.TemporaryDirectory() as scratch:
        out = keep_in or Path(scratch, "run")
        command = [*command_of(work, launch), "--quiet", "--overwrite", f"--out={out}"]
        (out / "run.json").unlink(missing_ok=True)
        environment = environment_of(launch.case.threads, scratch) | launch.environment
        environment |= {} if launch.cores else SHARED_CORES
        ending = run_for(launch.seconds, command, Path(scratch), environment, launch.cores)
        if ending.status != 0 or not (out / "run.json").exists():
            raise fault_of(ending, launch)
        return read_json(out / "run.json")
