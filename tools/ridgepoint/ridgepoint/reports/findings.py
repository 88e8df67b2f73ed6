"""What a reader should know first, each with its evidence and something to try."""

import statistics
from collections.abc import Iterator

from ridgepoint.models.points import Point
from ridgepoint.reports.answers import Dissent
from ridgepoint.reports.causes import FEWER_RANKS, NOTABLE, Finding, causes
from ridgepoint.reports.run_record import Repeats, RunRecord
from ridgepoint.reports.scaling import Series, ladders
from ridgepoint.tables import format_count

MOST_FINDINGS = 6

FILE_KEYS = "writing less often, with a larger snapshots.every, output.every or checkpoint.every"


def failed_checks(runs: list[RunRecord]) -> Iterator[Finding]:
    failed = [
        (run, c) for run in runs for c in run.record["checks"].items() if not c["passed"].flag()
    ]
    if failed:
        run, check = failed[0]
        yield Finding(
            10,
            f"The check {check['name'].text()} failed, so that run's times are not used.",
            f"In {run.folder}, its value was {check['value'].text('not finite')} and the limit is "
            f"{check['limit'].text('')}. In all, {format_count(len(failed), 'check')} failed.",
            "--variant reference with --verify, or a shorter time.dt",
        )


def different_answers(wrong: list[Dissent]) -> Iterator[Finding]:
    if wrong:
        doubt = "" if wrong[0].is_settled else " Nothing shows which of them is right."
        yield Finding(
            10,
            f"{format_count(len(wrong), 'run')} gave a different answer from other runs of the "
            "same problem, and will not be ranked.",
            f"{wrong[0]}.{doubt}",
            "--verify, or a run of --variant reference",
        )


def overheads(run: RunRecord) -> Iterator[Finding]:
    seconds = run.kinds()
    if (share := seconds["I/O"] / run.main.mean) > 2 * NOTABLE:
        evidence = f"On {run.label}, I/O takes {seconds['I/O']:.3g} s of {run.main.mean:.3g} s."
        claim = f"File I/O takes {share:.0%} of the main loop."
        yield Finding(1 + share, claim, evidence, FILE_KEYS)
    if (share := seconds["communication"] / run.main.mean) > 2 * NOTABLE:
        evidence = (
            f"On {run.label}, it takes {seconds['communication']:.3g} s of {run.main.mean:.3g} s."
        )
        claim = f"Packing and sending messages takes {share:.0%} of the main loop."
        yield Finding(1 + share, claim, evidence, FEWER_RANKS)


def loss_of_scaling(series: Series) -> Iterator[Finding]:
    most = series.points[-1].typical.cores
    widest = [point for point in series.points[1:] if point.typical.cores == most]
    if len(layouts := [p for p in series.points if p.typical.cores == most]) > 1:
        worst, best = (pick(layouts, key=lambda each: each.rate) for pick in (min, max))
        yield Finding(
            0.1,
            f"On {most} cores, the fastest layout is {best.typical.label}.",
            f"Its median rate is {best.rate / worst.rate:.3g} times that of {worst.typical.label}.",
            f"{format_count(best.typical.ranks, 'rank')} with "
            f"OMP_NUM_THREADS={best.typical.threads}",
        )
    point = min(widest, key=lambda each: each.rate)
    efficiency = statistics.median(series.efficiencies(point))
    kind, loss = max(series.losses_by_kind(point).items(), key=lambda entry: entry[1])
    if efficiency < 1 - NOTABLE:
        yield Finding(
            1 - efficiency,
            f"Parallel efficiency is {efficiency:.0%} on {point.typical.label}, and the largest "
            f"loss is in {kind}.",
            f"Its extra cost, compared with {series.base.typical.label}, is {loss:.0%} of the main "
            "loop.",
            "the section 'Loss of scaling', which splits it further",
        )


def kernels(run: RunRecord, groups: list[Repeats], points: list[Point]) -> Iterator[Finding]:
    for rungs in ladders(groups):
        if all(each.typical is not run for each in rungs):
            continue
        slowest, fastest = (pick(rungs, key=lambda each: each.rate) for pick in (min, max))
        yield Finding(
            0.1,
            f"{fastest.typical.variant} is {fastest.rate / slowest.rate:.2g} times as fast as "
            f"{slowest.typical.variant}.",
            f"This compares the main loop's median rates on {format_count(run.ranks, 'rank')} of "
            f"{format_count(run.threads, 'thread')}.",
            f"--variant {fastest.typical.variant}",
        )
    region = max(run.loop, key=lambda region: region.busy * (region.kind == "compute"))
    evidence = f"On {run.label}, it takes {region.busy:.3g} s of the loop's {run.main.mean:.3g} s."
    bounds = [(p.kernel.name, p.bound / p.seconds, p.limit) for p in points] or [
        (kernel["name"].text(), bound["fraction"].number(), bound["limit"].text())
        for kernel in run.record["kernels"].items()
        if (bound := kernel["bound"])
    ]
    for name, fraction, limit in bounds:
        if name in region.path.split("/"):
            evidence += (
                f" It reaches {fraction:.0%} of its roofline bound, which is set by {limit}."
            )
    remedy = "--variant tuned"
    if any(each.typical.record["variant_requested"].text("").lower() == "tuned" for each in groups):
        remedy = "--machine FILE, to see how far it is from its roofline bound"
        if bounds:
            remedy = "'ridgepoint ecm' or 'ridgepoint counters', to see what limits it"
    yield Finding(0, f"The region with the most compute time is {region.path}.", evidence, remedy)


def findings(
    runs: list[RunRecord],
    groups: list[Repeats],
    series: list[Series],
    focus: RunRecord | None,
    points: list[Point],
) -> list[Finding]:
    found = list(failed_checks(runs))
    for each in series:
        found += loss_of_scaling(each)
    found += causes(groups, series)
    if focus and groups:
        found += [*overheads(focus), *kernels(focus, groups, points)]
    return sorted(found, key=lambda finding: -finding.weight)[:MOST_FINDINGS]
