"""A profile on its way: each sampled rank leaves a part in DIR/ranks, and the last joins them.

A part is N.data and N.run, from which a killed job's profile can still be made, and then N.json.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ridgepoint.files import read_json, write_whole
from ridgepoint.processes import processor
from ridgepoint.profiling.perf_data import RawProfile, read_perf_data
from ridgepoint.profiling.profile import Profile
from ridgepoint.profiling.profile_file import (
    PARTS,
    metadata_of,
    numbered,
    read_metadata,
    read_paths,
)
from ridgepoint.profiling.recording import Recording
from ridgepoint.profiling.timelines import Sample, Timeline, add_gaps, program_samples, timelines_of
from ridgepoint.tables import format_count

MOST_RANKS = 256

Part = tuple[Profile, list[Timeline]]  # the profile has no threads yet


@dataclass(frozen=True)
class Launch:
    """What is known of a part before its command starts."""

    command: list[str]
    rate: int
    rank: int
    ranks: int
    cores: float  # that the part has to itself
    processor: str
    clock_shift: float  # from perf's clock to the wall clock, on which the nodes agree

    def file(self, folder: Path, suffix: str) -> Path:
        return folder / PARTS / f"{self.rank}.{suffix}"


def sampled_ranks(size: int) -> range:
    """Evenly spread, so that the profile does not grow with the job. An odd step meets every place
    in a node."""
    return range(0, size, -(-size // MOST_RANKS) | 1)


def begin_part(folder: Path, command: list[str], rate: int, rank: int, ranks: int) -> Launch:
    beside = os.environ.get("OMPI_COMM_WORLD_LOCAL_SIZE") or os.environ.get("MPI_LOCALNRANKS") or 1
    cores = min(len(os.sched_getaffinity(0)), (os.cpu_count() or 1) / int(beside))
    shift = time.time() - time.monotonic()
    launch = Launch(command, rate, rank, ranks, cores, processor(), shift)
    (folder / PARTS).mkdir(parents=True, exist_ok=True)
    launch.file(folder, "json").unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        (folder / PARTS / "joining").rmdir()
    write_whole(launch.file(folder, "run"), json.dumps(asdict(launch)).encode())
    return launch


def notes_on(recording: Recording, raw: RawProfile) -> Iterator[str]:
    if recording.complaint:
        yield f"the end of the run may be missing: {recording.complaint}"
    if raw.lost:
        yield f"perf could not keep up, and {raw.lost} samples are lost; give a lower --rate"
    if (seen := len(set(recording.ranks.values()))) and seen < recording.size:
        yield (
            f"only {seen} of {recording.size} ranks ran on this node and were sampled; to sample "
            "all nodes, put the launcher first: mpirun ... ridgepoint profile --out DIR -- PROGRAM"
        )
    if program_samples(raw, recording.ranks)[1] > 0.05 * len(raw.samples):
        yield "the command also ran programs that are not MPI ranks; their time is left out"


def analyse_part(folder: Path, launch: Launch, recording: Recording) -> Part:
    raw = read_perf_data(launch.file(folder, "data"))
    timelines = timelines_of(raw, recording.ranks, launch.rank, launch.rate)
    add_gaps(timelines, launch.rate, launch.cores, 0 if recording.ranks else recording.end)
    times = [sample.time for sample in raw.samples] or [0]
    metadata = Profile(
        command=launch.command,
        status=recording.status,
        seconds=recording.seconds or max(times) - min(times),
        event=raw.event,
        rate=launch.rate,
        processor=launch.processor,
        ranks=max(launch.ranks, recording.size),
        memory_bytes=recording.memory_bytes,
        threads=[],
        blame={},
        notes=list(notes_on(recording, raw)),
    )
    return metadata, timelines


def write_part(folder: Path, launch: Launch, part: Part) -> None:
    metadata, timelines = part
    numbers, tables = numbered(sample.path for each in timelines for sample in each.samples)
    shift = launch.clock_shift
    threads = [
        vars(each) | {"samples": [[t + shift, s, numbers[path]] for t, s, path in each.samples]}
        for each in timelines
    ]
    content = metadata_of(metadata) | tables | {"threads": threads}
    write_whole(launch.file(folder, "json"), json.dumps(content).encode())
    launch.file(folder, "data").unlink()


def is_last(folder: Path, ranks: int) -> bool:
    """True for the one caller that is first to find all parts there."""
    with suppress(FileNotFoundError, FileExistsError):
        if {f"{n}.json" for n in sampled_ranks(ranks)} <= set(os.listdir(folder / PARTS)):
            (folder / PARTS / "joining").mkdir()
            return True
    return False


def join_parts(folder: Path, ranks: int) -> Part:
    files = [file for n in sampled_ranks(ranks) if (file := folder / PARTS / f"{n}.json").exists()]
    parts, timelines = [], []
    for top in map(read_json, files):
        paths = read_paths(top)
        parts.append(read_metadata(top, [], {}))
        for thread in top["threads"].value:
            samples = [Sample(t, seconds, paths[n]) for t, seconds, n in thread["samples"]]
            timelines.append(Timeline(**thread | {"samples": samples}))
    notes = [note for part in parts for note in part.notes]
    if missing := len(sampled_ranks(ranks)) - len(files):
        notes.append(f"no samples were left by {format_count(missing, 'rank')}")
    joined = replace(
        max(parts, key=lambda part: part.seconds),
        status=max(part.status for part in parts),
        memory_bytes=max(part.memory_bytes for part in parts),
        notes=list(dict.fromkeys(notes)),
    )
    return joined, timelines


def recover_parts(folder: Path) -> Part | None:
    """Of a job that was killed before its ranks had analysed their samples."""
    launches = [Launch(**read_json(file).value) for file in (folder / PARTS).glob("*.run")]
    for launch in launches:
        if launch.file(folder, "data").exists():
            killed = Recording(complaint="the job was stopped")
            write_part(folder, launch, analyse_part(folder, launch, killed))
    written = [launch for launch in launches if launch.file(folder, "json").exists()]
    return join_parts(folder, written[0].ranks) if written else None


def remove_parts(folder: Path) -> None:
    """Only what a profile has put there."""
    for pattern in ("[0-9]*.json", "[0-9]*.run", "[0-9]*.data"):
        for file in (folder / PARTS).glob(pattern):
            file.unlink(missing_ok=True)
    for each in (folder / PARTS / "joining", folder / PARTS):
        with suppress(OSError):
            each.rmdir()
