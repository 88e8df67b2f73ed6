"""What a reader should know first, each with its evidence and something to try."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from ridgepoint.models.points import Point
from ridgepoint.reports.answers import Dissent
from ridgepoint.reports.profile import Profile, Repeats
from ridgepoint.reports.scaling import Series, ladders

NOTABLE = 0.05  # of a main loop
MOST_FINDINGS = 6

FILE_KEYS = "writing less often, with a larger snapshots.every, output.every or checkpoint.every"
FEWER_RANKS = "more threads and fewer ranks (OMP_NUM_THREADS), or a larger problem (--grow)"


@dataclass(frozen=True)
class Finding:
    weight: float
    claim: str
    evidence: str
    remedy: str


def failed_checks(runs: list[Profile]) -> Iterator[Finding]:
    failed = [
        (run, c) for run in runs for c in run.record["checks"].items() if not c["passed"].flag()
    ]
    if failed:
        run, check = failed[0]
        yield Finding(
            10,
            f"The check {check['name'].text()} failed, so that run's times are not used.",
            f"In {run.folder}, its value was {check['value'].text('not finite')} and the limit is "
            f"{check['limit'].text('')}. In all, {len(failed)} check(s) failed.",
            "--variant reference with --verify, or a shorter time.dt",
        )


def different_answers(wrong: list[Dissent]) -> Iterator[Finding]:
    if wrong:
        doubt = "" if wrong[0].is_settled else " Nothing shows which of them is right."
        yield Finding(
            10,
            f"{len(wrong)} run(s) gave a different answer from other runs of the same problem, so "
            "they are not ranked.",
            f"{wrong[0]}.{doubt}",
            "--verify, or a run of --variant reference",
        )


def imbalance(run: Profile) -> Iterator[Finding]:
    """Time spent waiting is left out, so a rank that waits is never named."""
    region = max(run.loop, key=lambda region: region.most_busy - region.busy)
    share = (region.most_busy - region.busy) / run.main.seconds
    if run.ranks > 1 and share > NOTABLE:
        balance = run.record["balance"].value or "another division of the work among the ranks"
        others = (region.busy * run.ranks - region.most_busy) / (run.ranks - 1)
        yield Finding(
            1 + share,
            f"Rank {region.busiest_rank} holds up the others in {region.path}.",
            f"On {run.label}, it is busy there for {region.most_busy:.3g} s, and the other ranks "
            f"for {others:.3g} s on average. A balanced load would save {share:.0%} of the main "
            "loop.",
            f"{balance}. If the work is "
            "already balanced, check that rank's node and its binding to cores",
        )


def overheads(run: Profile) -> Iterator[Finding]:
    seconds = run.kinds()
    if (share := seconds["I/O"] / run.main.mean) > 2 * NOTABLE:
        evidence = f"On {run.label}, I/O takes {seconds['I/O']:.3g} s of {run.main.mean:.3g} s."
        yield Finding(share, f"File I/O takes {share:.0%} of the main loop.", evidence, FILE_KEYS)
    share = (seconds["communication"] + seconds["waiting"]) / run.main.mean
    if share > 2 * NOTABLE and run.ranks > 1 and not any(imbalance(run)):
        yield Finding(
            share,
            f"Communication takes {share:.0%} of the main loop, and no single rank is the cause.",
            f"On {run.label}, a rank spends {seconds['communication']:.3g} s packing and sending "
            f"and {seconds['waiting']:.3g} s waiting, out of {run.main.mean:.3g} s.",
            FEWER_RANKS,
        )
    if run.record["machine"]["binding"]["oversubscribed"].flag():
        claim = "Ranks or threads shared cores, so the times are not reliable."
        evidence = f"{run.label} ran on nodes of {run.record['machine']['cores'].text()} cores."
        yield Finding(0.9, claim, evidence, "fewer ranks or threads per node")


def loss_of_scaling(series: Series) -> Iterator[Finding]:
    most = series.points[-1].typical.cores
    widest = [point for point in series.points[1:] if point.typical.cores == most]
    if len(layouts := [p for p in series.points if p.typical.cores == most]) > 1:
        worst, best = (pick(layouts, key=lambda each: each.rate) for pick in (min, max))
        yield Finding(
            0.1,
            f"On {most} cores, the fastest layout is {best.typical.label}.",
            f"Its median rate is {best.rate / worst.rate:.3g} times that of {worst.typical.label}.",
            f"{best.typical.ranks} rank(s) with OMP_NUM_THREADS={best.typical.threads}",
        )
    point = min(widest, key=lambda each: each.rate)
    efficiency = statistics.median(series.efficiencies(point))
    path, loss = max(series.losses(point).items(), key=lambda entry: entry[1])
    remedies = {
        "compute": (
            "another tile size, or fewer busy cores per node, because cores share caches and "
            "memory bandwidth"
        ),
        "I/O": FILE_KEYS,
    }
    if efficiency < 1 - NOTABLE:
        yield Finding(
            1 - efficiency,
            f"Parallel efficiency is {efficiency:.0%} on {point.typical.label}, and the largest "
            f"loss is in {path}.",
            f"That region's extra cost, compared with {series.base.typical.label}, is {loss:.0%} "
            "of the main loop.",
            remedies.get(point.typical.kind_of(path), FEWER_RANKS),
        )


def kernels(run: Profile, groups: list[Repeats], points: list[Point]) -> Iterator[Finding]:
    for rungs in ladders(groups):
        if all(each.typical is not run for each in rungs):
            continue
        slowest, fastest = (pick(rungs, key=lambda each: each.rate) for pick in (min, max))
        yield Finding(
            0.1,
            f"{fastest.typical.variant} is {fastest.rate / slowest.rate:.2g} times as fast as "
            f"{slowest.typical.variant}.",
            f"This compares the main loop's median rates on {run.ranks} rank(s) of {run.threads} "
            "thread(s).",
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
    runs: list[Profile],
    groups: list[Repeats],
    series: list[Series],
    focus: Profile | None,
    points: list[Point],
) -> list[Finding]:
    found = list(failed_checks(runs))
    for each in series:
        found += loss_of_scaling(each)
    uneven = [
        finding
        for each in groups
        for finding in imbalance(each.typical)
        if 2 * sum(f.claim == finding.claim for run in each.runs for f in imbalance(run))
        > len(each.runs)
    ]
    found += sorted(uneven, key=lambda finding: finding.weight)[-1:]
    if focus and groups:
        found += [*overheads(focus), *kernels(focus, groups, points)]
    return sorted(found, key=lambda finding: -finding.weight)[:MOST_FINDINGS]
