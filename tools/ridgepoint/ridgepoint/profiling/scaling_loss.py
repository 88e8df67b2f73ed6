"""Where a run on more cores spends core time that the run on fewer did not."""

import json
from dataclasses import asdict, dataclass

from ridgepoint.profiling.profile import OFF_CORE, WORK, Names, Profile, Seconds, own_names
from ridgepoint.profiling.summary import arrows
from ridgepoint.tables import Cell, format_count, percent, show, table

HEADING = ["call path", "loss", "more work", "waiting that it causes", "waiting in it"]


@dataclass(frozen=True)
class Loss:
    """Shares of the larger run's core time. `loss` is the sum of the two after it."""

    path: Names
    loss: float
    work: float
    waiting: float  # that is blamed on the path, or is in it and blamed on no other
    waiting_in_it: float  # whoever is to blame


def costs(profile: Profile) -> tuple[Seconds[Names], Seconds[Names], Seconds[Names]]:
    """The core-seconds of each path, as in the last three members of a Loss."""
    spent = profile.by(
        lambda path: (path.state, own_names(path) if path.state == WORK else path.names), True
    )
    work: Seconds[Names] = Seconds()
    caused: Seconds[Names] = Seconds()
    inside: Seconds[Names] = Seconds()
    totals = profile.by(lambda path: path.state, asleep=True)
    unblamed = {s: 1 - paths.total() / totals[s] for s, paths in profile.blame.items() if totals[s]}
    for (state, names), seconds in spent.items():
        (work if state in (WORK, OFF_CORE) else inside)[names] += seconds
        caused[names] += 0 if state in (WORK, OFF_CORE) else seconds * unblamed.get(state, 1)
    for paths in profile.blame.values():
        for names, seconds in paths.items():
            caused[names] += seconds
    return work, caused, inside


def losses(few: Profile, many: Profile, weak: bool) -> list[Loss]:
    """With perfect scaling, the core-seconds stay the same (strong) or grow as the cores (weak)."""
    expected = many.cores / few.cores if weak else 1
    expected *= few.ranks / few.sampled_ranks * many.sampled_ranks / many.ranks
    before, after = costs(few), costs(many)
    total = after[0].total() + after[1].total() or 1
    found = []
    for names in {names for part in before + after for names in part}:
        work, caused, inside = (
            (new[names] - expected * old[names]) / total
            for old, new in zip(before, after, strict=True)
        )
        found.append(Loss(names, work + caused, work, caused, inside))
    return sorted(found, key=lambda each: (-each.loss, each.path))


def loss_rows(found: list[Loss]) -> list[list[Cell]]:
    return [
        [
            arrows(each.path),
            *map(percent, (each.loss, each.work, each.waiting, each.waiting_in_it)),
        ]
        for each in found
        if max(abs(each.loss), abs(each.waiting_in_it)) >= 0.005
    ]


def comparison(few: Profile, many: Profile, weak: bool) -> tuple[str, list[str], list[list[Cell]]]:
    """A sentence, and the heading and the rows of a table. On the same cores, it sets the time of
    each function before a change beside that after it."""
    if few.cores == many.cores:
        before, after = (each.by(lambda path: path.names[-1], asleep=True) for each in (few, many))
        least = 0.005 * max(before.total(), after.total())
        names = sorted(before | after, key=lambda name: -abs(after[name] - before[name]))
        rows: list[list[Cell]] = [
            [n, before[n], after[n]] for n in names if max(before[n], after[n]) >= least
        ]
        first, second = show(few.seconds), show(many.seconds)
        sentence = (
            f"On {format_count(few.cores, 'core')}, the first took {first} s and the second "
            f"{second} s."
        )
        return sentence, ["function", "first (s)", "second (s)"], rows
    found = losses(few, many, weak)
    sentence = (
        f"From {few.cores} to {many.cores} cores, in {'weak' if weak else 'strong'} scaling, "
        f"{percent(sum(each.loss for each in found))} of the larger run's core time is lost. Each "
        "figure below is a share of that run's core time."
    )
    return sentence, HEADING, loss_rows(found)


def compare_profiles(pair: list[Profile], weak: bool, as_json: bool) -> str:
    few, many = sorted(pair, key=lambda profile: profile.cores)
    if as_json:
        found = losses(few, many, weak)
        result = {"cores": [few.cores, many.cores], "loss": sum(each.loss for each in found)}
        return json.dumps(result | {"paths": list(map(asdict, found))}, indent=1)
    sentence, heading, rows = comparison(few, many, weak)
    return f"{sentence}\n\n{table(heading, rows)}"
