"""The command `idioms`."""

import argparse
import json
import math
from pathlib import Path

from ridgepoint.errors import InputError, note
from ridgepoint.files import Item, write_whole
from ridgepoint.idioms.description import describe
from ridgepoint.idioms.listing import loop_table, share_table
from ridgepoint.idioms.loops_file import HOT, NAME, is_loops_file
from ridgepoint.idioms.sizes import Sizes, read_coverage
from ridgepoint.idioms.sources import trace_sources
from ridgepoint.profiling.profile_file import read_profile
from ridgepoint.tables import format_count, table

LEAST_SHARE = 0.005  # of a loop that is shown, if there is a profile


def as_text(top: Item, out: Path | None) -> str:
    heading, rows = loop_table(top, LEAST_SHARE)
    count = len(top["loops"].items())
    parts = [table(heading, rows, len(heading))] if rows else []
    parts += [table(*share_table(top))] if top["profile"] else []
    shown = "; those with under 0.5 % of the time are not shown" if top["profile"] else ""
    parts.append(f"The sources have {format_count(count, 'innermost loop')}{shown}.")
    parts[-1] += f" For the models, they are in {out}." if out else ""
    return "\n\n".join(parts)


def folder_of(profile: Path) -> Path:
    return profile if profile.is_dir() else profile.parent


def destination(arguments: argparse.Namespace) -> Path | None:
    """It replaces nothing but an earlier file of loops."""
    out: Path | None = arguments.out or (arguments.profile and folder_of(arguments.profile) / NAME)
    if out and out.exists() and not (out.is_file() and is_loops_file(out)):
        raise InputError(f"{out} exists, and is not a file of loops; choose another --out")
    return out


def idioms(arguments: argparse.Namespace) -> str:
    profile = read_profile(arguments.profile) if arguments.profile else None
    out = destination(arguments)
    coverage = read_coverage(arguments.coverage) if arguments.coverage else {}
    sizes = Sizes(dict(arguments.size), coverage, profile.ranks if profile else 1)
    flags = [f"-D{macro}" for macro in arguments.define]
    flags += [word for folder in arguments.include for word in ("-I", str(folder))]
    found = describe(
        trace_sources(arguments.sources, arguments.compile_commands, flags), sizes, profile
    )
    if unused := sizes.given.keys() - sizes.used:
        note(f"no loop depends on --size {', '.join(sorted(unused))}")
    if profile and not any(loop["share"] >= HOT for loop in found["loops"]):
        note("these loops have hardly any of the profile's time; was it built from them, with -g?")
    taken = (folder_of(arguments.profile) / "profile.json").stat().st_mtime if profile else math.inf
    if newer := [
        loop["file"] for loop in found["loops"] if Path(loop["file"]).stat().st_mtime > taken
    ]:
        note(f"{newer[0]} is newer than the profile; if its lines have moved, profile it again")
    text = json.dumps(found, indent=1)
    if out:
        write_whole(out, text.encode() + b"\n")
    return text if arguments.json else as_text(Item(json.loads(text), out or Path(NAME)), out)
