"""Why a parallel run loses time. A cause's weight is 1 plus the share of the main loop that it
costs, which puts it before the report's other findings."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ridgepoint.reports.efficiency import by_rank, efficiency_of, nodes_of
from ridgepoint.reports.run_record import Region, Repeats, RunRecord
from ridgepoint.reports.scaling import Series

NOTABLE = 0.05  # of a main loop
FEWER_RANKS = "more threads and fewer ranks (OMP_NUM_THREADS), or a larger problem (--grow)"
SHARE_OUT = "sharing that work among all ranks and threads, or doing it less often"


@dataclass(frozen=True)
class Finding:
    weight: float
    claim: str
    evidence: str
    remedy: str


def place_of_excess(run: RunRecord, working: list[float]) -> Region:
    """Where the rank that works longest exceeds the mean by most."""
    group = working.index(max(working))
    own = [r for r in run.loop if r.busiest_rank * len(working) // run.ranks == group]
    return max(own or run.loop, key=lambda region: region.most_busy - region.busy)


def imbalance(run: RunRecord) -> Iterator[Finding]:
    """Time spent waiting is left out, so a rank that waits is never named."""
    times, working = efficiency_of(run), by_rank(run, "working_by_rank")
    share = (times.most_working - times.mean_working) / times.seconds
    if share <= NOTABLE or not working:
        return
    region, flops = place_of_excess(run, working), by_rank(run, "flops_by_rank")
    others = max(region.busy * run.ranks - region.most_busy, 0) / (run.ranks - 1)
    is_alone = others < NOTABLE * region.most_busy
    work = flops[working.index(max(working))] * run.ranks / run.main.flops if any(flops) else None
    balance = run.record["balance"].value or "another division of the work among the ranks"
    has_more_work = work is not None and work - 1 > (1 / times.load_balance - 1) / 3
    if has_more_work and (region.flops or not is_alone):
        cause, remedy = " The cut is uneven: it has more work than they have.", balance
    elif is_alone and not region.flops:
        cause, remedy = " That is a serial section, in which they have nothing to do.", SHARE_OUT
    elif work is not None:
        cause = " That rank is slow: its share of the work does not explain its time."
        remedy = "looking for other programs on its node, and at its binding to cores"
    else:
        cause, remedy = "", f"{balance}, or else checking that rank's node"
    nodes = nodes_of(run)
    host = f" It runs on {max(nodes, key=lambda node: node.working).host}." if nodes[1:] else ""
    yield Finding(
        1 + share,
        f"Rank {region.busiest_rank} holds up the others in {region.path}.{cause}",
        f"In the run {run.label}, that rank is busy there for {region.most_busy:.3g} s, and the "
        f"others for {others:.3g} s on average. In all it works {1 / times.load_balance:.2f} times "
        "as long as "
        f"the mean{f', and has {work:.2f} times the mean flops' if work is not None else ''}. A "
        f"balanced load would save {share:.0%} of the main loop.{host}",
        remedy,
    )


def slow_transfer(run: RunRecord) -> tuple[str, str, str]:
    """The claim, the evidence from the latencies round the ring of nodes, and the remedy."""
    nodes = nodes_of(run)
    if len(nodes) < 2 and run.disturbance:
        evidence = f" A rank without a core cannot pass messages on, and {run.disturbance}."
        return "The ranks wait for cores that they share.", evidence, "an idle core for each thread"
    if len(nodes) < 2:
        return "Copying messages within the node holds up the ranks.", "", FEWER_RANKS
    least, most = (pick(node.latency for node in nodes) for pick in (min, max))
    span = " to ".join(dict.fromkeys(f"{1e3 * latency:.2g}" for latency in (least, most)))
    both_ways = [min(node.latency, nodes[n - 1].latency) for n, node in enumerate(nodes)]
    claim = "The network holds up the ranks."
    if max(both_ways) > 3 * least:
        claim += f" The link of {nodes[both_ways.index(max(both_ways))].host} is slow."
    remedy = f"checking which network MPI uses, or {FEWER_RANKS}"
    return claim, f" Between nodes, a short message takes {span} ms.", remedy


def waiting(run: RunRecord) -> Iterator[Finding]:
    """The waiting that is left when the load is balanced."""
    times = efficiency_of(run)
    if times.ideal is None:
        if (share := 1 - times.communication) > 2 * NOTABLE:
            evidence = f"On {run.label}, even the busiest rank waits for {share:.0%} of the loop."
            yield Finding(1 + share, "Communication holds up the ranks.", evidence, FEWER_RANKS)
        return
    if (share := 1 - times.ideal / times.seconds) > NOTABLE:
        claim, evidence, remedy = slow_transfer(run)
        yield Finding(
            1 + share,
            claim,
            f"On {run.label}, the main loop would be {share:.0%} shorter if messages took no "
            f"time.{evidence}",
            remedy,
        )
    if (share := (times.ideal - times.most_working) / times.seconds) > NOTABLE:
        region = max(run.loop, key=lambda region: region.own - region.busy)
        yield Finding(
            1 + share,
            "The ranks wait for each other in turn, so part of their work is serial.",
            f"On {run.label}, even the busiest rank would wait for {share:.0%} of the main loop if "
            f"messages took no time. Most of the waiting is in {region.path}.",
            "--trace, to see who waits for whom. A busy node has this effect too",
        )


def phase_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


def computing_costs(point: Repeats) -> dict[str, float]:
    """Of the regions directly in the main loop, each with the computation inside it."""
    costs: dict[str, float] = defaultdict(float)
    for run in point.runs:
        for region in (region for region in run.loop if region.kind == "compute"):
            costs[phase_of(region.path)] += region.busy * run.cores / run.work / len(point.runs)
    return costs


def flop_share(run: RunRecord, path: str) -> float:
    return sum(region.flops for region in run.loop if region.path == path) / (run.main.flops or 1)


def extra_computation(series: Series, point: Repeats) -> Iterator[Finding]:
    losses = series.losses_by_kind(point)
    base, run = series.base.typical, point.typical
    if losses["compute"] <= NOTABLE:
        return
    before, after = computing_costs(series.base), computing_costs(point)
    path = max(after, key=lambda path: after[path] - before[path])
    evidence = (
        f"On {run.label}, all computation together costs "
        f"{sum(after.values()) / sum(before.values()):.2f} times as much for a unit of work as on "
        f"{base.label}, which is a loss of {losses['compute']:.0%} of the main loop."
    )
    shares = flop_share(base, path), flop_share(run, path)
    if shares[1] > shares[0] + 0.01:
        claim = f"Work moves into {path}, where it is slower."
        evidence += f" Its share of the flops grows from {shares[0]:.0%} to {shares[1]:.0%}."
        remedy = f"another decomposition, or {FEWER_RANKS}"
    elif run.cores > base.cores and after[path] > 0.9 * before[path] * run.cores / base.cores > 0:
        claim, remedy = f"{path} gains nothing from more cores, like a serial section.", SHARE_OUT
    else:
        claim = f"The same work takes longer on more cores, mostly in {path}."
        remedy = (
            "another tile size, or fewer busy cores per node, since cores share caches and memory"
        )
    yield Finding(1 + losses["compute"], claim, evidence, remedy)


def causes_in(run: RunRecord) -> list[Finding]:
    return [*imbalance(run), *waiting(run)] if run.ranks > 1 else []


def causes(groups: list[Repeats], series: list[Series]) -> list[Finding]:
    """Those that show in most of a point's repeats, each where it weighs most."""
    found = []
    for each in groups:
        weights = defaultdict(list)
        for finding in (finding for run in each.runs for finding in causes_in(run)):
            weights[finding.claim].append(finding)
        found += [
            next(f for f in alike if f.weight == statistics.median_low(f.weight for f in alike))
            for alike in weights.values()
            if 2 * len(alike) > len(each.runs)
        ]
    for one in series:
        found += [finding for point in one.points[1:] for finding in extra_computation(one, point)]
    return list({f.claim: f for f in sorted(found, key=lambda f: f.weight)}.values())
