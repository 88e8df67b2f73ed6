"""The command `compare`: B against the baseline A, with the uncertainty of both."""

import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.profiling import profile_file
from ridgepoint.profiling.scaling_loss import compare_profiles
from ridgepoint.reports.answers import differences, dissents
from ridgepoint.reports.run_record import Repeats, find_runs, group, read_run_record
from ridgepoint.studies.folder import point_states
from ridgepoint.tables import Cell, format_count, table
from ridgepoint.uncertainty import change


def read_side(path: Path) -> list[Repeats]:
    runs = [read_run_record(file) for file in find_runs(path)]
    if not (groups := group(runs)):
        raise InputError(
            f"{path} has no usable run; compare needs one that took at least one step, finished "
            "and passed its checks"
        )
    return groups


def failures(path: Path) -> list[str]:
    """A study's failed points, and runs that failed a check."""
    if (path / "study.json").exists():
        return [point.name for point, state in point_states(path).items() if state.name == "failed"]
    return [str(run.folder) for run in map(read_run_record, find_runs(path)) if run.status == 3]


def pairs(a: list[Repeats], b: list[Repeats]) -> list[tuple[Repeats, Repeats]]:
    """By variant and layout; by layout, if each side has one variant; or the only two there are."""
    by_variant = any(len({each.typical.variant for each in side}) > 1 for side in (a, b))

    def key(each: Repeats) -> tuple[object, ...]:
        run = each.typical
        layout = (run.ranks, run.threads) if len(a) + len(b) > 2 else ()
        return run.app, *layout, by_variant and run.variant

    if not (found := [(x, y) for x in a for y in b if key(x) == key(y)]):
        raise InputError(
            "A and B have no combination of miniapp, variant, ranks and threads in common, so "
            "there is nothing to compare"
        )
    return found


def compare_pair(a: Repeats, b: Repeats, tolerance: float, noise: float) -> dict[str, Any]:
    speed = change([run.fom for run in a.runs], [run.fom for run in b.runs], noise)
    before, after = (
        {
            path: [1e9 * cost / each.typical.cores for cost in costs]
            for path, costs in each.costs().items()
        }
        for each in (a, b)
    )
    regions = []
    for path in before | after:
        x, y = before.get(path, [0.0]), after.get(path, [0.0])
        times = {"a_ns": statistics.fmean(x), "b_ns": statistics.fmean(y)}
        regions.append(
            {"path": path, **times, "change": change(x, y, noise) if min(x + y) > 0 else None}
        )
    return {
        "a": f"{a.typical.label}, {format_count(len(a.runs), 'run')}",
        "b": f"{b.typical.label}, {format_count(len(b.runs), 'run')}",
        "fom": speed,
        "verdict": speed.verdict(tolerance),
        "noise_assumed": len(a.runs) + len(b.runs) == 2,
        "different_work": sorted(
            {key for run in a.runs + b.runs for key in differences(a.typical, run)}
        ),
        "regions": regions,
    }


def as_text(result: dict[str, Any], noise: float) -> str:
    lines = [
        f"A: {result['a']}\nB: {result['b']}",
        f"Change in the figure of merit: {result['fom']}: {result['verdict']}",
        "The ranges in brackets are 90 % confidence intervals.",
    ]
    if result["noise_assumed"]:
        lines.append(
            f"A and B are single runs, so a standard deviation of {noise:.0%} is assumed; repeat "
            "the runs, or set --noise."
        )
    if result["different_work"]:
        lines.append(
            "These runs did DIFFERENT WORK, because they differ in "
            f"{', '.join(result['different_work'])}."
        )
    least = 0.002 * sum(region["a_ns"] for region in result["regions"])
    rows: list[list[Cell]] = [
        [region["path"], region["a_ns"], region["b_ns"], region["change"] and str(region["change"])]
        for region in sorted(result["regions"], key=lambda r: -abs(r["b_ns"] - r["a_ns"]))
        if max(region["a_ns"], region["b_ns"]) > least
    ]
    lines.append("\nExclusive time of each region, in ns per unit of work:")
    return "\n".join([*lines, table(["region", "A", "B", "change in time"], rows)])


def require_same_answers(sides: list[Repeats], as_json: bool) -> None:
    """A speed means nothing if the answer is wrong, so none is given."""
    if not (found := dissents([run for each in sides for run in each.runs])):
        return
    if as_json:
        verdicts = [{"verdict": "DIFFERENT ANSWERS", "reason": str(each)} for each in found]
        raise CheckFailed(json.dumps(verdicts, indent=1))
    raise CheckFailed(
        f"DIFFERENT ANSWERS to one problem, so the speeds are not compared.\n{found[0]}.\n"
        "Run both again with --verify, and check that their decks name the same files."
    )


def compare(arguments: argparse.Namespace) -> str:
    if profile_file.is_profile(arguments.a) or profile_file.is_profile(arguments.b):
        profiles = map(profile_file.read_profile, (arguments.a, arguments.b))
        return compare_profiles(list(profiles), arguments.weak, arguments.json)
    if arguments.weak:
        raise InputError("--weak is only for comparing profiles")
    a, b = read_side(arguments.a), read_side(arguments.b)
    if failed := failures(arguments.b):
        raise InputError(
            f"B cannot be compared, because {len(failed)} of its runs failed, such as {failed[0]}; "
            "fix and repeat them first"
        )
    matched = pairs(a, b)
    require_same_answers(a + b, arguments.json)
    tolerance, noise = arguments.tolerance / 100, arguments.noise / 100
    results = [compare_pair(x, y, tolerance, noise) for x, y in matched]
    text = "\n\n".join(as_text(result, noise) for result in results)
    for name, side, column in (("A", a, 0), ("B", b, 1)):
        if alone := [
            each.typical.label for each in side if all(each is not p[column] for p in matched)
        ]:
            text += f"\n\nOnly in {name}: {'; '.join(alone)}"
    if arguments.json:
        text = json.dumps(results, indent=1, default=vars)
    if any(result["verdict"] == "WORSE" for result in results):
        raise CheckFailed(text)
    return text
