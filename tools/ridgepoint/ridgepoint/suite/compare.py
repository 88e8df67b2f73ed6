"""The action `compare`: a result, or an acceptance test, against an earlier one."""

import argparse
import statistics
from pathlib import Path

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.suite.differences import NOISE, different_facts, facts
from ridgepoint.suite.nodes import NODE_LIST, Node, digest, read_nodes
from ridgepoint.suite.result import read_result
from ridgepoint.tables import Cell, printable, table
from ridgepoint.uncertainty import change

BAD = ("WORSE", "FAILED")


def case_rows(before: Node, after: Node, tolerance: float) -> list[list[Cell]]:
    """Each has the case, its verdict, the change in its speed and its two times."""
    if before.size and after.size and before.size != after.size:
        raise InputError(
            f"the results have the sizes {before.size} and {after.size}; give one size"
        )
    rows: list[list[Cell]] = []
    for case, old in before.times.items():
        if new := after.times.get(case):
            speed = change(new, old, NOISE)
            times = map(statistics.median, (old, new))
            rows.append([case, speed.verdict(tolerance), str(speed), *times])
        else:
            rows.append(
                [case, "FAILED", "it is wrong or missing now", statistics.median(old), None]
            )
    return rows


def compare_results(first: Path, second: Path, tolerance: float) -> tuple[str, bool]:
    old, new = read_result(first), read_result(second)
    if not (rows := case_rows(digest("", old), digest("", new), tolerance)):
        raise InputError(f"{first} has no verified case to compare with")
    lines = [table(["case", "verdict", "change in speed", "before, s", "after, s"], rows, names=3)]
    is_worse = any(row[1] in BAD for row in rows)
    if old.score and new.score:
        speed = change(old.repeat_scores, new.repeat_scores, NOISE)
        lines.append(
            f"score {old.score:.3f} before and {new.score:.3f} after: {speed.verdict(tolerance)}"
        )
        is_worse |= speed.verdict(tolerance) in BAD
    elif old.score:
        lines.append(f"The later result is INVALID: {printable(new.problems[0])}")
        is_worse = True
    lines += [
        f"{fact}: {facts(old)[fact]} -> {facts(new)[fact]}" for fact in different_facts(old, new)
    ]
    return "\n".join(lines), is_worse


def compare_nodes(first: Path, second: Path, tolerance: float) -> tuple[str, bool]:
    old, new = ({node.name: node for node in read_nodes(folder)} for folder in (first, second))
    if not (both := [name for name in old if name in new and old[name].times]):
        raise InputError("the two acceptance tests have no finished node in common")
    rows: list[list[Cell]] = [
        [name, *row]
        for name in both
        for row in case_rows(old[name], new[name], tolerance)
        if row[1] != "no clear change"
    ]
    worse = {row[0] for row in rows if row[2] in BAD}
    heading = ["node", "case", "verdict", "change in speed", "before, s", "after, s"]
    lines = [table(heading, rows, names=4)] if rows else []
    lines.append(f"{len(worse)} of {len(both)} node(s) are worse in some case")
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
    text += "\nThe ranges in brackets are 90 % confidence intervals."
    if is_worse:
        raise CheckFailed(text)
    return text
