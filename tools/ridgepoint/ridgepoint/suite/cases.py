"""The suite's cases and sizes, and the reference machine that scores are relative to."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ridgepoint.suite import decks
from ridgepoint.suite.accuracy import (
    Measure,
    OwnError,
    SameBits,
    StoredOrbits,
    StoredSignals,
    electric_energy,
    traces,
    wake,
)

# Raise it when a deck, a limit or a reference time changes, and keep the old cases readable.
EDITION = 1
REFERENCE = "two ranks on two virtual cores of an AMD EPYC (Zen 5), with GCC 12"

RANK_BYTES = 50e6  # of the program and its libraries
MOST_BYTES_A_RANK = 64e9  # which suits a GPU


@dataclass(frozen=True)
class Size:
    name: str
    copies: int  # of each case's problem; a power of two
    nodes: int  # that it takes by default
    purpose: str
    cores: int = 0  # the most that it takes by default; 0 for whole nodes


SIZES = {
    size.name: size
    for size in (
        Size("tiny", 1, 1, "a laptop", cores=2),
        Size("small", 4, 1, "a workstation", cores=8),
        Size("node", 128, 1, "one node, or one GPU"),
        Size("medium", 2048, 8, "4 to 32 nodes"),
        Size("large", 32768, 128, "64 to 512 nodes"),
        Size("huge", 524288, 2048, "1,024 to 8,192 nodes"),
    )
}


@dataclass(frozen=True)
class Case:
    """Its figures are those of one copy."""

    deck: Callable[[int], decks.Deck]
    problem: str
    work: float  # that the stated scheme does, whatever a run really does
    unit: str
    bytes: float
    most_ranks: int  # beyond which messages and surfaces dominate
    measure: Measure
    limit: float  # of the error
    reference_seconds: float

    @property
    def name(self) -> str:
        return self.deck.__name__

    @property
    def app(self) -> str:
        return str(self.deck(1)["app"])

    def ranks(self, size: Size) -> tuple[int, int]:
        """The fewest and the most that suit it."""
        least = math.ceil(self.bytes * size.copies / MOST_BYTES_A_RANK)
        return least, self.most_ranks * size.copies

    def memory(self, size: Size, ranks: int = 0) -> float:
        """Bytes in all. Halos add to it on many ranks."""
        return self.bytes * size.copies + RANK_BYTES * ranks


CASES = {
    case.name: case
    for case in (
        Case(
            decks.acoustic,
            "simultaneous shots in folded beds, at order 10",
            work=160**3 * 228,
            unit="points/s",
            bytes=170e6,
            most_ranks=4,
            measure=StoredSignals(traces("pressure", receivers=2)),
            limit=0.007,
            reference_seconds=1.70,
        ),
        Case(
            decks.elastic,
            "the same with shear waves and attenuation",
            work=96**3 * 203,
            unit="points/s",
            bytes=350e6,
            most_ranks=2,
            measure=StoredSignals(traces("vz", receivers=2)),
            limit=0.003,
            reference_seconds=2.65,
        ),
        Case(
            decks.charges,
            "the potential of random charges in a periodic box",
            work=300_000 * 8,
            unit="particles/s",
            bytes=250e6,
            most_ranks=4,
            measure=OwnError(("relative_error",)),
            limit=5e-6,
            reference_seconds=0.97,
        ),
        Case(
            decks.galaxy,
            "the forces in a star cluster, on a deep tree",
            work=300_000 * 5,
            unit="particles/s",
            bytes=250e6,
            most_ranks=4,
            measure=OwnError(("relative_error", "gradient_error")),
            limit=1e-5,
            reference_seconds=1.25,
        ),
        Case(
            decks.sound,
            "a plane wave on a curved mesh, at degree 5",
            work=96**3 * 64,
            unit="nodes/s",
            bytes=170e6,
            most_ranks=8,
            measure=OwnError(("max_error",)),
            limit=2e-6,
            reference_seconds=1.67,
        ),
        Case(
            decks.seabed,
            "a pulse in water and rock, with hanging faces and local time steps",
            work=960 * 6**3 * 130,
            unit="nodes/s",
            bytes=50e6,
            most_ranks=4,
            measure=StoredSignals(traces("vz", receivers=2)),
            limit=0.002,
            reference_seconds=1.81,
        ),
        Case(
            decks.plasma,
            "a Langmuir wave in a warm plasma",
            work=2_560_000 * 118,
            unit="particles/s",
            bytes=220e6,
            most_ranks=8,
            measure=StoredSignals(electric_energy),
            limit=0.03,
            reference_seconds=1.74,
        ),
        Case(
            decks.wakefield,
            "a laser that drives a wake, in a moving window",
            work=304 * 20**2 * 502,
            unit="cells/s",
            bytes=60e6,
            most_ranks=4,
            measure=StoredSignals(wake),
            limit=0.025,
            reference_seconds=2.13,
        ),
        Case(
            decks.tokamak,
            "electron orbits in a tokamak, on a mesh of triangles",
            work=400_000 * 200,
            unit="particles/s",
            bytes=30e6,
            most_ranks=8,
            measure=StoredOrbits(),
            limit=3e-5,
            reference_seconds=1.61,
        ),
        Case(
            decks.stencil,
            "the 25-point wave stencil",
            work=256**3 * 240,
            unit="points/s",
            bytes=290e6,
            most_ranks=4,
            measure=SameBits(),
            limit=0,
            reference_seconds=1.26,
        ),
    )
}
