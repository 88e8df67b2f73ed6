"""The action `compare`: a result, or an acceptance test, against an earlier one."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.suite.differences import different_facts, facts, verdict
from ridgepoint.suite.nodes import NODE_LIST, Node, node_of, read_nodes
from ridgepoint.suite.result import read_result
from ridgepoint.tables import Cell, format_count, percent, printable, table


@dataclass(frozen=True)
class CaseChange:
    case: str
    verdict: str
    before: float  # the median seconds
    after: float | None  # none if the case no longer verifies

    @property
    def is_worse(self) -> bool:
        return self.verdict in ("WORSE", "FAILED")

    @property
    def row(self) -> list[Cell]:
        speed = percent(self.before / self.after - 1, "+") if self.after else None
        return [self.case, self.verdict, speed, self.before, self.after]


COLUMNS = ["case", "verdict", "change in speed", "before, s", "after, s"]


def case_changes(before: Node, after: Node, tolerance: float) -> Iterator[CaseChange]:
    if before.size and after.size and before.size != after.size:
        raise InputError(
            f"the results have the sizes {before.size} and {after.size}; give one size"
        )
    for case, old in before.times.items():
        if new := after.times.get(case):
            yield CaseChange(case, verdict(old, new, tolerance), median(old), median(new))
        else:
            yield CaseChange(case, "FAILED", median(old), None)


def compare_results(first: Path, second: Path, tolerance: float) -> tuple[str, bool]:
    old, new = read_result(first), read_result(second)
    if not (changes := list(case_changes(node_of("", old), node_of("", new), tolerance))):
        raise InputError(f"{first} has no verified case to compare with")
    lines = [table(COLUMNS, [each.row for each in changes], names=2)]
    is_worse = any(each.is_worse for each in changes)
    if old.score and new.score:
        before, after = ([1 / score for score in each.repeat_scores] for each in (old, new))
        overall = verdict(before, after, tolerance)
        lines.append(f"score {old.score:.3f} before and {new.score:.3f} after: {overall}")
        is_worse |= overall == "WORSE"
    elif old.score:
        lines.append(f"The later result is INVALID: {printable(new.problems[0])}")
        is_worse = True
    for fact in different_facts(old, new):
        lines.append(f"{fact}: {facts(old)[fact]} -> {facts(new)[fact]}")
    return "\n".join(lines), is_worse


def compare_nodes(first: Path, second: Path, tolerance: float) -> tuple[str, bool]:
    old, new = ({node.name: node for node in read_nodes(folder)} for folder in (first, second))
    if not (both := [name for name in old if name in new and old[name].times]):
        raise InputError("the two acceptance tests have no finished node in common")
    changes = [
        (name, each)
        for name in both
        for each in case_changes(old[name], new[name], tolerance)
        if each.verdict != "no clear change"
    ]
    worse = {name for name, each in changes if each.is_worse}
    rows: list[list[Cell]] = [[name, *each.row] for name, each in changes]
    lines = [table(["node", *COLUMNS], rows, names=3)] if rows else []
    lines.append(f"{len(worse)} of {format_count(len(both), 'node')} did worse in some case")
    if alone := sorted((old | new).keys() - set(both)):
        lines.append(f"not compared, because only one test has them: {', '.join(alone)}")
    return "\n".join(lines), bool(worse)


def compare(arguments: argparse.Namespace) -> str:
    folders = arguments.before, arguments.after
    are_nodes = [(folder / NODE_LIST).exists() for folder in folders]
    if are_nodes[0] != are_nodes[1]:
        raise InputError(
            "one folder is an acceptance test and the other is not; a single node's result is in "
            "its folder under nodes/"
        )
    comparison = compare_nodes if are_nodes[0] else compare_results
    text, is_worse = comparison(*folders, arguments.tolerance / 100)
    if is_worse:
        raise CheckFailed(text)
    return text
