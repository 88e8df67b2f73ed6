"""The tables of a profile: functions, loops, lines, threads and blame."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from ridgepoint.profiling.profile import (
    MPI,
    MPI_START,
    OFF_CORE,
    OPENMP,
    STATES,
    WORK,
    CallPath,
    Frame,
    Key,
    Names,
    Profile,
    Seconds,
)
from ridgepoint.tables import Cell, format_count, percent, show, table

Row = dict[str, Any]
KINDS = {MPI: "MPI", OPENMP: "OpenMP"}
STATE_NAMES = {WORK: "work", MPI: "waiting in MPI", OPENMP: "waiting in OpenMP"}
STATE_NAMES |= {MPI_START: "starting MPI", OFF_CORE: "off the core"}
SHOWN = 8


def arrows(names: Names, width: int = 70) -> str:
    """The path without namespaces, and with as much of its end as fits."""
    short = [re.sub(r"^([\w{}#]+::)+", "", name) for name in names]
    kept = next(
        (n for n in range(len(short)) if len(" > ".join(short[n:])) <= width), len(short) - 1
    )
    return " > ".join(["..."] * bool(kept) + short[kept:])


def ranked(profile: Profile, key: Callable[[CallPath], Key | None]) -> list[tuple[Key, Row]]:
    """Each key's own time, and the call path on which it spends the most."""
    paths: dict[Key, Seconds[Names]] = defaultdict(Seconds)
    for path, seconds in profile.by(lambda path: path).items():
        if (name := key(path)) is not None:
            paths[name][path.names] += seconds
    total = profile.sampled
    return [
        (name, {"share": own.total() / total, "seconds": own.total(), "path": own.ranked()[0][0]})
        for name, own in sorted(paths.items(), key=lambda pair: -pair[1].total())
    ]


def functions(profile: Profile) -> list[Row]:
    inclusive: Seconds[str] = Seconds()
    for names, seconds in profile.by(lambda path: path.names).items():
        for name in set(names):
            inclusive[name] += seconds
    total = profile.sampled
    return [
        {"name": name, **row, "inclusive_share": inclusive[name] / total}
        for name, row in ranked(profile, lambda path: path.names[-1])
    ]


def places(profile: Profile, frame_of: Callable[[CallPath], Frame | None]) -> list[Row]:
    def key(path: CallPath) -> tuple[str, str, int] | None:
        return frame[:3] if (frame := frame_of(path)) else None

    return [
        {"function": function, "file": file, "line": line, **row}
        for (function, file, line), row in ranked(profile, key)
    ]


def loops(profile: Profile) -> list[Row]:
    return places(profile, lambda path: path.loop.frame if path.loop else None)


def lines(profile: Profile) -> list[Row]:
    return places(profile, lambda path: path.source)


def states(profile: Profile) -> Row:
    seconds = profile.by(lambda path: path.state, asleep=True)
    return {state: seconds[state] for state in STATES}


def blamed(profile: Profile) -> list[Row]:
    """The share is that of all waiting."""
    waiting = sum(states(profile)[kind] for kind in KINDS) or 1
    rows: list[Row] = [
        {"name": names[-1], "kind": kind, "seconds": s, "share": s / waiting, "path": names}
        for kind, paths in profile.blame.items()
        for names, s in paths.items()
    ]
    return sorted(rows, key=lambda row: -row["seconds"])


def place_of(row: Row) -> str:
    return Frame("", row["file"], row["line"]).place or "(no line)"


def headline(profile: Profile) -> str:
    spent = states(profile)
    total = sum(spent.values()) or 1
    parts = [
        f"{percent(spent[state] / total)} is {words}"
        for state, words in STATE_NAMES.items()
        if spent[state] >= 0.005 * total or state == WORK
    ]
    return (
        f"The command took {show(profile.seconds)} s on {format_count(profile.ranks, 'rank')} and "
        f"{format_count(profile.cores, 'core')}. Of the threads' {show(total)} s, "
        f"{', '.join(parts)}."
    )


def blame_by_function(profile: Profile) -> list[Row]:
    """With the path that has the most of each function's blame."""
    merged: dict[tuple[str, str], Row] = {}
    for row in blamed(profile):
        first = merged.setdefault((row["kind"], row["name"]), row | {"seconds": 0, "share": 0})
        first.update({key: first[key] + row[key] for key in ("seconds", "share")})
    return sorted(merged.values(), key=lambda row: -row["seconds"])


def as_text(profile: Profile) -> str:
    def tenths(share: float) -> str:
        return f"{100 * share:.1f} %"

    tables: list[tuple[list[str], list[list[Cell]]]] = [
        (
            ["function", "call path", "own", "with callees"],
            [
                [
                    r["name"][-40:],
                    arrows(r["path"], 45),
                    tenths(r["share"]),
                    tenths(r["inclusive_share"]),
                ]
                for r in functions(profile)[:SHOWN]
                if r["share"] >= 0.005
            ],
        ),
        (
            ["loop at", "in function", "own"],
            [
                [place_of(r), r["function"], tenths(r["share"])]
                for r in loops(profile)[:SHOWN]
                if r["share"] >= 0.005 and r["file"]
            ],
        ),
        (
            ["waiting in", "is blamed on", "seconds", "of all waiting"],
            [
                [KINDS[r["kind"]], arrows(r["path"]), r["seconds"], tenths(r["share"])]
                for r in blame_by_function(profile)[:SHOWN]
                if r["share"] >= 0.01
            ],
        ),
    ]
    return "\n\n".join(
        [headline(profile).replace(". ", ".\n"), *(table(h, rows, 2) for h, rows in tables if rows)]
    )
