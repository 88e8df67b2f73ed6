"""The execution-cache-memory model: a loop's time from its in-core time and its transfers."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ridgepoint.in_core import CoreTime, from_counts
from ridgepoint.kernel import Kernel, Loop
from ridgepoint.layers import Traffic, traffic
from ridgepoint.machine import LINE, Level, Machine

CoreModel = Callable[[Kernel, Loop, Machine], CoreTime]

# The cycles of a transfer from a level, given what they would be for a plain stream.
Adjustment = Callable[[Machine, Level, Traffic, float], float]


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


def link_cycles(machine: Machine, number: int, flow: Traffic, overlap: float) -> float:
    """A measured bandwidth covers the whole way to the core, so the nearer links are taken out."""
    level = machine.levels[number]
    if level.link:
        rate = level.link.get("bytes_per_cycle") or 1e9 * level.link["gbs"] / machine.clock
        return (flow.fetched + flow.evicted) / rate
    whole, nearer = (
        machine.clock * each.seconds(flow.fetched / LINE, flow.evicted / LINE)
        for each in (level, machine.levels[number - 1])
    )
    exposed = 1 - overlap
    if whole - exposed * nearer >= nearer or exposed == 0:
        return whole - exposed * nearer
    return max(whole - nearer, 0) / exposed


def chain(
    machine: Machine,
    core: CoreTime,
    flows: list[Traffic],
    overlapping: bool,
    adjust: Adjustment | None,
) -> tuple[list[float], list[float]]:
    """One loop's transfers and predictions. Each link overlaps with the slowest step before it."""
    total = core.loads_and_stores if overlapping else max(core.arithmetic, core.loads_and_stores)
    steps, cycles = [total], [max(core.arithmetic, total)]
    for number, level in list(enumerate(machine.levels))[1:]:
        slowest = machine.levels[steps.index(max(steps))].name
        step = link_cycles(
            machine, number, flows[number], level.overlap.get(machine.levels[number - 1].name, 0)
        )
        steps.append(adjust(machine, level, flows[number], step) if adjust else step)
        total = combine(total, steps[-1], level.overlap.get(slowest, 0) if overlapping else 0)
        cycles.append(max(core.arithmetic, total))
    return [0, *steps[1:]], cycles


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
    adjust: Adjustment | None = None,
) -> Prediction:
    workers = min(kernel.workers, machine.cores)
    by_level = [[Traffic(0, 0)] * len(kernel.loops)] + [
        traffic(kernel, machine.capacity(n, workers)) for n in range(len(machine.levels) - 1)
    ]
    cores = [core_model(kernel, loop, machine) for loop in kernel.loops]
    chains = [
        chain(machine, core, [flows[n] for flows in by_level], overlapping, adjust)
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
