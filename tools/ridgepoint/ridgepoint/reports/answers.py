"""Whether runs solved the same problem, and if so, whether they gave the same answer."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ridgepoint.reports.older_records import BIT_IDENTICAL
from ridgepoint.reports.run_record import RunRecord

# Deck keys that change how the work is done, and not what it is.
TUNING = ("parallel", "tiles", "max_per_leaf", "vlist.block", "vlist.prefetch")

# Deck keys that change what is written, and not the state that a run ends in.
OUTPUT = ("receivers", "snapshots", "output", "diagnostics")

# The results that records without the field `answer` are compared by.
ENERGIES = ("energy", "energy_final")
ENERGY_TOLERANCE = 0.01


def leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, f"{path}.{key}".lstrip("."))
    elif value is not None and not path.startswith((*TUNING, "checkpoint")):
        yield path, value


def differences(a: RunRecord, b: RunRecord) -> list[str]:
    """The deck keys that gave two runs different work."""
    first, second = (dict(leaves(run.record["deck"].value)) for run in (a, b))
    keys = [key for key in first | second if first.get(key) != second.get(key)]
    return keys + (
        ["--restart"] if a.record["restarted"].flag() != b.record["restarted"].flag() else []
    )


def results_of(run: RunRecord) -> dict[str, object]:
    return {name: item.value for name, item in run.record["results"].entries().items()}


def problem_of(run: RunRecord) -> str:
    """The number of points is part of it, because a deck's grid may grow with the ranks."""
    deck = {k: v for k, v in leaves(run.record["deck"].value) if not k.startswith(OUTPUT)}
    return json.dumps([run.app, deck, results_of(run).get("points")], sort_keys=True)


def tolerances(run: RunRecord) -> dict[str, float]:
    """The results that stand for the answer, and by how much each may differ."""
    if run.record["answer"]:
        stated = run.record["answer"].entries().items()
        return {name: item.value for name, item in stated if isinstance(item.value, int | float)}
    energies = {
        name: ENERGY_TOLERANCE * abs(value)
        for name, value in results_of(run).items()
        if name in ENERGIES and isinstance(value, int | float)
    }
    return energies | ({"checksum": 0} if run.app in BIT_IDENTICAL else {})


def round_alike(a: RunRecord, b: RunRecord, any_commit: bool) -> bool:
    keys = [("build", "compiler"), ("build", "flags"), ("machine", "processor")]
    keys += [("machine", "device")] + ([] if any_commit else [("build", "commit")])
    return all(a.record[part][key].value == b.record[part][key].value for part, key in keys)


def disagreement(a: RunRecord, b: RunRecord) -> str:
    """Of two runs of one problem. It is empty if their answers are the same."""
    first, second = results_of(a), results_of(b)
    allowed_a, allowed_b = tolerances(a), tolerances(b)
    names = sorted(allowed_a.keys() & allowed_b.keys() & first.keys() & second.keys(), reverse=True)
    for name in names:
        x, y = first[name], second[name]
        if isinstance(x, int | float) and isinstance(y, int | float):
            if abs(x - y) > (allowed := max(allowed_a[name], allowed_b[name])):
                return f"its {name} is {y:.9g} and not {x:.9g}; they may differ by {allowed:.2g}"
        elif x != y and round_alike(a, b, any_commit=len(names) == 1):
            return f"its {name} is {y} and not {x}"
    return ""


@dataclass(frozen=True)
class Dissent:
    """A run whose answer is not that of another run of its problem."""

    run: RunRecord
    other: RunRecord
    difference: str
    is_settled: bool  # whether the other's answer is the one to trust

    def __str__(self) -> str:
        return (
            f"{self.run.folder} ({self.run.label}) gave a different answer from "
            f"{self.other.folder} ({self.other.label}): {self.difference}"
        )


def credit(runs: list[RunRecord]) -> tuple[bool, bool, int]:
    """Of an answer: from `reference` or a verified run, then from a built-in variant, then from
    the most runs."""
    checks = {check["name"].text() for run in runs for check in run.record["checks"].items()}
    is_vouched_for = "matches_reference" in checks or any(r.variant == "reference" for r in runs)
    is_built_in = any("--plugin" not in run.record["command"].text("") for run in runs)
    return is_vouched_for, is_built_in, len(runs)


def dissents(runs: list[RunRecord]) -> list[Dissent]:
    """The finished runs that must not be ranked. If no answer has the most credit, that is all the
    runs of the problem."""
    problems: dict[str, list[list[RunRecord]]] = defaultdict(list)
    for run in (run for run in runs if run.status == 0):
        camps = problems[problem_of(run)]
        for camp in camps:
            if not any(disagreement(member, run) for member in (camp[0], camp[-1])):
                camp.append(run)
                break
        else:
            camps.append([run])
    found = []
    for camps in (camps for camps in problems.values() if len(camps) > 1):
        best, *others = sorted(camps, key=credit, reverse=True)
        is_settled = credit(best) > credit(others[0])
        rivals = [(camp, best) for camp in others] + ([] if is_settled else [(best, others[0])])
        for camp, rival in rivals:
            for run in camp:
                texts = [disagreement(other, run) for other in rival]
                text = max(texts, key=bool)
                found.append(Dissent(run, rival[texts.index(text)], text, is_settled))
    return found


def without(runs: list[RunRecord], found: list[Dissent]) -> list[RunRecord]:
    return [run for run in runs if all(run is not dissent.run for dissent in found)]
