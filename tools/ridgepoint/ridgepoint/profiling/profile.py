"""A profile: the seconds that each thread has spent on each call path."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

WORK, MPI, OPENMP = "work", "mpi", "openmp"
MPI_START = "mpi_start"  # in MPI_Init, or loading MPI's libraries
OFF_CORE = "off_core"  # asleep, in input or output, or pushed aside by another program
STATES = (WORK, MPI, OPENMP, MPI_START, OFF_CORE)
HELPER_SHARE = 0.05  # of the busiest thread's time, below which a thread is only a helper
SYSTEM_LIBRARY = re.compile(r"/(usr/)?lib(64)?/|\[|.*/lib[cm]\.so")

Key = TypeVar("Key", bound=Hashable)
Names = tuple[str, ...]


class Frame(NamedTuple):
    function: str
    file: str = ""
    line: int = 0
    library: str = ""
    inlined: bool = False

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}:{self.line}" if self.file else ""


IN_OPENMP = Frame("[OpenMP runtime]")
IN_KERNEL = Frame("[kernel]")


class CompiledLoop(NamedTuple):
    frame: Frame  # of the branch that closes it
    code: tuple[str, ...] = ()  # of its usual path, if it is hot and has no loop inside


class CallPath(NamedTuple):
    frames: tuple[Frame, ...]  # from the root
    state: str = WORK
    loop: CompiledLoop | None = None  # the innermost one round the sample
    asleep: bool = False  # the time is that between samples, for which the thread had no core

    @property
    def names(self) -> Names:
        """Of its functions, with a recursion as one. It ends in the last that was really called, or
        if that is `main`, in the first that was inlined there."""
        last = max(n for n, frame in enumerate(self.frames) if not frame.inlined)
        kept = self.frames[: last + 1 + (self.frames[last].function == "main")]
        return tuple(name for name, _ in groupby(frame.function for frame in kept))

    @property
    def source(self) -> Frame | None:
        """The last frame that has a line."""
        return next((frame for frame in reversed(self.frames) if frame.file), None)


@cache
def own_names(path: CallPath) -> Names:
    """Time in the kernel and in the system's libraries counts for the function that called them."""
    frames = list(path.frames)
    while len(frames) > 1 and SYSTEM_LIBRARY.match(frames[-1].library or "["):
        frames.pop()
    return CallPath(tuple(frames)).names


class Seconds(dict[Key, float]):
    def __missing__(self, _: Key) -> float:
        return 0.0

    def ranked(self) -> list[tuple[Key, float]]:
        return sorted(self.items(), key=lambda pair: -pair[1])

    def total(self) -> float:
        return sum(self.values())


@dataclass(frozen=True)
class Thread:
    rank: int
    number: int
    seconds: Seconds[CallPath]


@dataclass(frozen=True)
class Profile:
    command: list[str]
    status: int
    seconds: float
    event: str
    rate: int
    processor: str
    ranks: int
    memory_bytes: float  # of the largest rank
    threads: list[Thread]
    blame: dict[str, Seconds[Names]]  # for MPI and for OpenMP
    notes: list[str] = field(default_factory=list)
    cores: int = 1  # of the whole job

    def by(self, key: Callable[[CallPath], Key | None], asleep: bool = False) -> Seconds[Key]:
        """Sums over all threads. Paths without a key are left out."""
        sums: Seconds[Key] = Seconds()
        for thread in self.threads:
            for path, seconds in thread.seconds.items():
                if (asleep or not path.asleep) and (name := key(path)) is not None:
                    sums[name] += seconds
        return sums

    @property
    def sampled(self) -> float:
        return self.by(lambda _: 0).total()

    @property
    def busy_threads(self) -> list[Thread]:
        """Without the helper threads of libraries, which hardly ever run."""
        most = max((thread.seconds.total() for thread in self.threads), default=0)
        return [thread for thread in self.threads if thread.seconds.total() > HELPER_SHARE * most]

    @property
    def sampled_ranks(self) -> int:
        return max(len({thread.rank for thread in self.threads}), 1)

    def only(self, rank: int | None, number: int | None) -> "Profile":
        chosen = [t for t in self.threads if rank in (None, t.rank) and number in (None, t.number)]
        return replace(self, threads=chosen)
