"""The command `profile`."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from ridgepoint.errors import InputError, note
from ridgepoint.profiling.blame import blame
from ridgepoint.profiling.parts import (
    analyse_part,
    begin_part,
    is_last,
    join_parts,
    recover_parts,
    remove_parts,
    sampled_ranks,
    write_part,
)
from ridgepoint.profiling.profile import SYSTEM_LIBRARY, WORK, CallPath, Profile, Seconds, Thread
from ridgepoint.profiling.profile_file import NAME, PARTS, write_profile
from ridgepoint.profiling.recording import execute, rank_in, record, require_tools
from ridgepoint.profiling.sections import add_profile, profile_page
from ridgepoint.profiling.summary import as_text
from ridgepoint.profiling.timelines import Timeline, add_early_ends, cores_used
from ridgepoint.tables import format_count, percent

RESULTS = (NAME, "report.html", "loops.json")
NOTABLE = 0.05  # of the samples
FEW_SAMPLES = 300


def default_rate() -> int:
    """In Hz. It is odd, so as not to keep step with timers, and lower on a node of many cores."""
    return min(max(4000 // (os.cpu_count() or 1), 49), 499) | 1


def require_room(folder: Path, rank: int, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out: {folder} is not a folder")
    if (folder / PARTS / f"{rank}.run").exists() and not overwrite:
        raise InputError(
            f"{folder} has a profile that is not finished; if its job has ended, finish it with "
            f"'ridgepoint profile --out {folder}', or discard it with --overwrite"
        )
    for file in (folder / name for name in RESULTS):
        if file.exists() and not overwrite:
            raise InputError(f"{file} exists; choose another --out, or add --overwrite")


def notes_on_symbols(profile: Profile) -> Iterator[str]:
    def lack(path: CallPath) -> tuple[str, bool] | None:
        own = (f for f in reversed(path.frames) if not SYSTEM_LIBRARY.match(f.library or "["))
        frame = next(own, None)
        if path.state != WORK or not frame or frame.file:
            return None
        return frame.library, frame.function.startswith("[")

    for (library, nameless), seconds in profile.by(lack).ranked():
        if (share := seconds / profile.sampled) >= NOTABLE:
            yield f"{library} has {percent(share)} of the samples, but " + (
                "no symbols; to see its functions, build it with -g and do not strip it"
                if nameless
                else "no line numbers; to see its lines and loops, add -g to its compiler flags, "
                "which does not slow it down"
            )
    if (count := round(profile.sampled * profile.rate)) < FEW_SAMPLES:
        yield (
            f"the profile has only {format_count(count, 'sample')}, so the shares are "
            "uncertain; profile a longer run, "
            "or raise --rate. A program that srun starts needs 'srun ridgepoint profile ...'"
        )


def finish(metadata: Profile, timelines: list[Timeline], folder: Path) -> None:
    add_early_ends(timelines, metadata.rate)
    threads = []
    numbers: Counter[int] = Counter()
    for timeline in timelines:
        seconds: Seconds[CallPath] = Seconds()
        for sample in timeline.samples:
            seconds[sample.path] += sample.seconds
        threads.append(Thread(timeline.rank, numbers[timeline.rank], seconds))
        numbers[timeline.rank] += 1
    found = replace(metadata, threads=threads, blame=blame(timelines, metadata.rate))
    found = replace(
        found, cores=max(round(cores_used(timelines) * found.ranks / found.sampled_ranks), 1)
    )
    found.notes.extend(notes_on_symbols(found))
    (folder / "loops.json").unlink(missing_ok=True)  # which was of the profile before
    write_profile(found, folder)
    remove_parts(folder)
    page = profile_page([found])
    add_profile(page, found)
    page.write(folder / "report.html")
    if threads:
        print(f"\n{as_text(found)}\n", file=sys.stderr)
    for text in found.notes:
        note(text)
    print(f"The flame graph and all tables are in {folder / 'report.html'}", file=sys.stderr)


def profile(arguments: argparse.Namespace) -> NoReturn:
    """Its output and its exit status are those of the command."""
    command, folder = arguments.words[arguments.words[:1] == ["--"] :], arguments.out
    if not command:
        if not (recovered := recover_parts(folder)):
            raise InputError(
                "give the command to profile, as in: ridgepoint profile -- ./program 9"
            )
        finish(*recovered, folder)
        sys.exit(0)
    rank, ranks = rank_in(os.environ) or (0, 1)
    require_tools(command)
    if rank not in sampled_ranks(ranks):
        execute(command)
    require_room(folder, rank, arguments.overwrite)
    launch = begin_part(folder, command, arguments.rate or default_rate(), rank, ranks)
    try:
        recording = record(command, launch.rate, launch.file(folder, "data"))
    except InputError:
        remove_parts(folder)
        raise
    try:
        part = analyse_part(folder, launch, recording)
        if ranks > 1:
            write_part(folder, launch, part)
        if ranks == 1 or is_last(folder, ranks):
            finish(*(part if ranks == 1 else join_parts(folder, ranks)), folder)
    except (InputError, OSError) as error:
        print(f"ridgepoint: error: no profile was written: {error}", file=sys.stderr)
        sys.exit(recording.status or 1)
    sys.exit(recording.status)
