"""Metrics derived from counts of hardware events.

They follow the tables of Khawaja and others, "Performance Analysis of HPC Applications with
Irregular Tree Data Structures".
"""

from collections.abc import Mapping
from dataclasses import dataclass

PORTS = [f"UOPS_DISPATCHED_PORT:PORT_{n}" for n in range(6)]
STALLS = {"reorder buffer": "ROB", "scheduler": "RS", "load buffer": "LB", "store buffer": "SB"}

# Each quantity is the sum of the first list of events that the processor can count in full.
EVENTS: dict[str, list[list[str]]] = {
    "cycles": [["PAPI_TOT_CYC"]],
    "instructions": [["PAPI_TOT_INS"]],
    "loads": [["PAPI_LD_INS"], ["perf::L1-DCACHE-LOADS"]],
    "stores": [["PAPI_SR_INS"], ["perf::L1-DCACHE-STORES"]],
    "branches": [["PAPI_BR_INS"]],
    "floating point": [
        ["PAPI_FP_INS", "SIMD_FP_256:PACKED_DOUBLE", "FP_COMP_OPS_EXE:SSE_FP_PACKED_DOUBLE"]
    ],
    # Intel's later events count a fused multiply-add twice. Only some processors have 512 bits.
    "floating point, FMA twice": [
        [
            f"FP_ARITH_INST_RETIRED:{width}_{precision}"
            for width in ("SCALAR", "128B_PACKED", "256B_PACKED", "512B_PACKED")[:widths]
            for precision in ("SINGLE", "DOUBLE")
        ]
        for widths in (4, 3)
    ],
    "L1 misses": [["PAPI_L1_DCM"], ["perf::L1-DCACHE-LOAD-MISSES"]],
    "L2 misses": [["PAPI_L2_DCM"], ["PAPI_L2_TCM"]],
    "L3 misses": [["PAPI_L3_TCM"]],
    "micro-operations": [["UOPS_EXECUTED:THREAD"], PORTS, ["RETIRED_OPS"], ["RETIRED_UOPS"]],
    **{f"{name} stalls": [[f"RESOURCE_STALLS:{unit}"]] for name, unit in STALLS.items()},
    **{
        f"cycles with {n} micro-operations": [
            [f"UOPS_EXECUTED:THREAD:c={n}"],
            [f"UOPS_DISPATCHED:THREAD:c={n}"],
        ]
        for n in range(1, 5)
    },
}

MISS_CYCLES = {"L1": 10, "L2": 40, "L3": 200}  # the penalties that Khawaja and others assume

Tables = dict[str, dict[str, float | None]]


@dataclass(frozen=True)
class Counts:
    """Of one kernel. What was not counted is absent."""

    of: Mapping[str, float]
    flops: float
    peak: float | None  # flops a cycle

    def sum(self, *names: str) -> float | None:
        return sum(self.of[name] for name in names) if set(names) <= self.of.keys() else None


def quantities(events: Mapping[str, float]) -> dict[str, float]:
    found = {}
    for name, choices in EVENTS.items():
        if whole := next((names for names in choices if set(names) <= events.keys()), None):
            found[name] = sum(events[event] for event in whole)
    return found


def ratio(top: float | None, bottom: float | None, scale: float = 1) -> float | None:
    return None if top is None or not bottom else scale * top / bottom


def cache_table(counts: Counts, ideal_cpi: float) -> dict[str, float | None]:
    rows = {}
    accesses = counts.sum("loads", "stores")
    for level in MISS_CYCLES:
        misses = counts.sum(f"{level} misses")
        rows[f"{level} miss rate, %"] = ratio(misses, accesses, 100)
        accesses = misses
    mpki = {
        level: ratio(counts.sum(f"{level} misses"), counts.sum("instructions"), 1000)
        for level in MISS_CYCLES
    }
    rows |= {f"{level} MPKI": value for level, value in mpki.items()}
    stalls = [
        value * MISS_CYCLES[level] / 1000 for level, value in mpki.items() if value is not None
    ]
    rows["memory-adjusted CPI"] = ideal_cpi + sum(stalls) if len(stalls) == len(mpki) else None
    return rows


def floating_point_bounds(counts: Counts) -> dict[str, float | None]:
    """No event tells how many were fused, so the instructions are from half the count to all."""
    twice, instructions = counts.sum("floating point, FMA twice"), counts.sum("instructions")
    if twice is None or instructions is None:
        return {}
    return {
        "floating point, min %": ratio(twice / 2, instructions, 100),
        "floating point, max %": ratio(min(twice, instructions), instructions, 100),
    }


def derive(counts: Counts, ideal_cpi: float) -> Tables:
    cycles, instructions = counts.sum("cycles"), counts.sum("instructions")
    floating = counts.sum("floating point")
    supporting = None if instructions is None or floating is None else instructions - floating
    return {
        "speed": {
            "flops a cycle": ratio(counts.flops, cycles),
            "percent of peak": ratio(ratio(counts.flops, cycles), counts.peak, 100),
            "instructions a cycle": ratio(instructions, cycles),
        },
        "caches": cache_table(counts, ideal_cpi),
        "instruction mix": {
            **{
                f"{kind}, %": ratio(counts.sum(kind), instructions, 100)
                for kind in ("floating point", "loads", "stores", "branches")
            },
            **floating_point_bounds(counts),
            "supporting for each floating-point one": ratio(supporting, floating),
            "instructions for each flop": ratio(instructions, counts.flops),
        },
        "dispatch": {
            "micro-operations a cycle": ratio(counts.sum("micro-operations"), cycles),
            **{
                f"cycles with {n} or more, %": ratio(
                    counts.sum(f"cycles with {n} micro-operations"), cycles, 100
                )
                for n in range(1, 5)
            },
        },
        "stalls": {
            f"{name}, % of cycles": ratio(counts.sum(f"{name} stalls"), cycles, 100)
            for name in STALLS
        },
    }
