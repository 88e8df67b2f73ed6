"""The execution-cache-memory model: a loop's time from its in-core time and its transfers."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ridgepoint.models.in_core import CoreTime, from_counts
from ridgepoint.models.kernel import Kernel, Loop
from ridgepoint.models.layers import Traffic, traffic
from ridgepoint.models.machine import LINE, Level, Machine

PRIVATE_LEVELS = 2  # the prefetchers sit in the core, and see every stream that misses L2

CoreModel = Callable[[Kernel, Loop, Machine], CoreTime]

# How much longer a transfer from a level takes with so many streams.
Slowdown = Callable[[Level, int], float]


@dataclass(frozen=True)
class Prediction:
    """Times are cycles for one update on one core. Lists go by level, from L1."""

    core: CoreTime
    flows: list[Traffic]  # from each level to the one before; none for L1
    transfers: list[float]
    cycles: list[float]  # with the data in that level
    floors: list[float]  # what its bandwidth allows all workers together
    home: int  # the level that holds the working set
    saturation: int | None  # the cores that use up the memory's bandwidth

    def node_cycles(self, workers: int) -> float:
        return max(self.cycles[self.home] / workers, *self.floors[: self.home + 1])


def combine(first: float, second: float, overlap: float) -> float:
    return max(first, second) + (1 - overlap) * min(first, second)


def seconds_from(level: Level, flow: Traffic) -> float:
    """Nothing can prefetch random lines, so they may take longer than the bandwidth says."""
    kind = "scatter" if flow.evicted >= LINE * flow.random else "gather"
    waiting = flow.random * level.random_ns.get(kind, 0) * 1e-9
    return max(level.seconds(flow.fetched / LINE, flow.evicted / LINE), waiting)


def path_cycles(machine: Machine, near: int, far: int, flow: Traffic, overlap: float) -> float:
    """To move lines between two levels. A measured bandwidth covers the whole way to the core, so
    the part from the nearer level on is taken out."""
    path = machine.levels[near + 1 : far + 1]
    if all(level.link for level in path):
        rates = (v.link.get("bytes_per_cycle") or 1e9 * v.link["gbs"] / machine.clock for v in path)
        return sum((flow.fetched + flow.evicted) / rate for rate in rates)
    whole, nearer = (machine.clock * seconds_from(machine.levels[n], flow) for n in (far, near))
    # Solves combine(nearer, path, overlap) = whole for the path.
    exposed = 1 - overlap
    if whole - exposed * nearer >= nearer or exposed == 0:
        return whole - exposed * nearer
    return max(whole - nearer, 0) / exposed


def chain(
    machine: Machine,
    core: CoreTime,
    flows: list[Traffic],
    overlapping: bool,
    slowdown: Slowdown | None,
) -> tuple[list[float], list[float]]:
    """One loop's transfers and predictions. A level's lines compete with the work of each nearer
    level, and the worst of these pairs sets the time."""
    totals = [core.loads_and_stores if overlapping else max(core.arithmetic, core.loads_and_stores)]
    transfers = [0.0]
    for far, level in list(enumerate(machine.levels))[1:]:
        times = []
        for near in range(far):
            overlap = level.overlap.get(machine.levels[near].name, 0) if overlapping else 0
            path = path_cycles(machine, near, far, flows[far], overlap)
            path *= slowdown(level, flows[min(far, PRIVATE_LEVELS)].streams) if slowdown else 1
            times.append(combine(totals[near], path, overlap))
        transfers.append(path)
        totals.append(max(times))
    return transfers, [max(core.arithmetic, total) for total in totals]


def total_flow(flows: tuple[Traffic, ...]) -> Traffic:
    return Traffic(
        fetched=sum(flow.fetched for flow in flows),
        evicted=sum(flow.evicted for flow in flows),
        streams=max(flow.streams for flow in flows),
        random=sum(flow.random for flow in flows),
        condition=", ".join(dict.fromkeys(flow.condition for flow in flows)),
    )


def predict_loops(
    kernel: Kernel,
    machine: Machine,
    core_model: CoreModel = from_counts,
    overlapping: bool = True,
    slowdown: Slowdown | None = None,
) -> Prediction:
    workers = min(kernel.workers, machine.cores)
    by_level = [[Traffic(0, 0)] * len(kernel.loops)] + [
        traffic(kernel, machine.capacity(n, workers)) for n in range(len(machine.levels) - 1)
    ]
    cores = [core_model(kernel, loop, machine) for loop in kernel.loops]
    chains = [
        chain(machine, core, [flows[n] for flows in by_level], overlapping, slowdown)
        for n, core in enumerate(cores)
    ]
    transfers, cycles = (
        [sum(times) for times in zip(*(each[part] for each in chains), strict=True)]
        for part in (0, 1)
    )
    flows = [total_flow(tuple(flows)) for flows in by_level]

    def floor(number: int, count: int) -> float:
        lines = flows[number].fetched / LINE, flows[number].evicted / LINE
        level = machine.levels[number]
        return machine.clock * level.seconds(*lines, count) if count > 1 and level.cores > 1 else 0

    saturated = floor(len(flows) - 1, machine.cores)
    return Prediction(
        core=CoreTime(sum(c.arithmetic for c in cores), sum(c.loads_and_stores for c in cores)),
        flows=flows,
        transfers=transfers,
        cycles=cycles,
        floors=[floor(number, workers) for number in range(len(flows))],
        home=machine.home(kernel.working_set, workers),
        saturation=math.ceil(cycles[-1] / saturated) if saturated else None,
    )
