"""Turns stacks into the call paths that a programmer knows, and tells waiting from work."""

import re
from collections import Counter
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ridgepoint.profiling.perf_data import Place, RawSample
from ridgepoint.profiling.profile import (
    IN_KERNEL,
    IN_OPENMP,
    MPI,
    MPI_START,
    OPENMP,
    SYSTEM_LIBRARY,
    WORK,
    CallPath,
    Frame,
)
from ridgepoint.profiling.symbols import Symbols

MPI_LIBRARY = re.compile(
    r"libmpi(_(mpifh|usempi|cxx|cray|gnu|intel|ibm|nvidia)\w*)?\.so|mca_\w+\.so"
    r"|lib(mpich|mpifort|open-pal|open-rte|pmix|uc[pts]|fabric)[_.-]"
)
MPI_FUNCTION = re.compile(r"(?:ompi_mpi|[po]?mpi)_(\w+?)(?:_f08|_f)?_*$", re.IGNORECASE)
MPI_ENTRY = re.compile(r"P?MPI_[A-Z][a-z_]+$")
OPENMP_LIBRARY = re.compile(r"lib(gomp|omp|iomp5|nvomp|craymp)[.-]")
OPENMP_FUNCTION = re.compile(r"GOMP_|gomp_|__kmp")
# What an OpenMP runtime calls in order to wait. A region's tail call looks like its call too.
WAITING_CALL = re.compile(
    r"_*(GI_)?_*(syscall|sched_yield|pthread_|futex|sem_|\w*sleep|vdso|clock_get)"
)
LOADER = re.compile(r"ld(-linux|64\.so|-\d)")
START_UP = re.compile(r"(_start|__libc_start_\w+|(__)?clone3?|start_thread)(@.*)?$")


class Stack(NamedTuple):
    """The places of a sample that matter, from the root."""

    places: tuple[Place, ...]
    region: int | None  # where those of the outermost parallel region begin
    ending: Frame | None  # stands for the places that were left out at the leaf
    state: str


def is_mpi(place: Place) -> bool:
    return bool(MPI_LIBRARY.match(Path(place.library).name) or MPI_ENTRY.match(place.symbol))


def is_openmp(place: Place) -> bool:
    return bool(
        OPENMP_LIBRARY.match(Path(place.library).name) or OPENMP_FUNCTION.match(place.symbol)
    )


def mpi_ending(callers: list[Place], places: list[Place]) -> tuple[Frame, str]:
    """The call of MPI that the program made, in C's spelling. What MPI's libraries do while they
    are loaded belongs to its start: UCX spins there for tenths of a second, and waits for no rank.
    """
    names = (MPI_FUNCTION.match(place.symbol) for place in places if is_mpi(place))
    name = next((f"MPI_{found[1].capitalize()}" for found in names if found), "[MPI]")
    loading = bool(callers and LOADER.match(Path(callers[-1].library).name))
    starting = loading or name.startswith("MPI_Init")
    return Frame(name, library=places[0].library), MPI_START if starting else MPI


def trimmed(from_leaf: tuple[Place, ...]) -> Stack:
    in_kernel = len(list(takewhile(lambda place: place.offset >> 63, from_leaf)))
    places = [
        place
        for place in reversed(from_leaf[in_kernel:])
        if not START_UP.match(place.symbol) and place.library != "[unknown]"
    ]
    ending, state = IN_KERNEL if in_kernel else None, WORK
    runtime = [n for n, place in enumerate(places) if is_openmp(place)]
    if (mpi := next((n for n, place in enumerate(places) if is_mpi(place)), None)) is not None:
        (ending, state), places = mpi_ending(places[:mpi], places[mpi:]), places[:mpi]
    elif runtime and all(WAITING_CALL.match(p.symbol) for p in places[runtime[-1] + 1 :][:1]):
        ending, state, places = IN_OPENMP, OPENMP, places[: runtime[-1]]
    region = runtime[0] if runtime and runtime[0] <= len(places) else None
    return Stack(tuple(place for place in places if not is_openmp(place)), region, ending, state)


def hot_place(stack: Stack) -> Place | None:
    """The last in the program's own code."""
    return next(
        (place for place in reversed(stack.places) if not SYSTEM_LIBRARY.match(place.library)), None
    )


def path_of(stack: Stack, symbols: Symbols) -> CallPath:
    frames: list[Frame] = []
    for number, place in enumerate(stack.places):
        own = symbols.frames[place]
        called = [n for n, frame in enumerate(frames) if not frame.inlined]
        # A parallel region is compiled as a function of its own, under the name of its parent.
        if number == stack.region and called and frames[called[-1]].function == own[0].function:
            del frames[called[-1] :]
        frames += own
    frames += [stack.ending] if stack.ending else []
    hot = hot_place(stack)
    loop = symbols.loops.get(hot) if hot and stack.state == WORK else None
    return CallPath(tuple(frames) or (Frame("[unknown]"),), stack.state, loop)


def call_paths(samples: list[RawSample]) -> tuple[list[CallPath], set[int]]:
    """One for each sample, and the ids of OpenMP's worker threads.

    A worker's stack begins in its parallel region, so it gets the path by which the main thread
    last came to that region.
    """
    stacks = {stack: trimmed(stack) for stack in {sample.stack for sample in samples}}
    own = [stacks[sample.stack] for sample in samples]
    hits = Counter(filter(None, map(hot_place, own)))
    symbols = Symbols({place for stack in stacks.values() for place in stack.places}, hits)

    def region_of(sample: RawSample, stack: Stack) -> tuple[int, str] | None:
        inside = stack.places[stack.region :] if stack.region is not None else ()
        return (sample.process, inside[0].symbol) if inside else None

    pairs = list(zip(samples, own, strict=True))
    prefixes = {region_of(*p): p[1].places[: p[1].region] for p in reversed(pairs) if p[1].region}
    known: dict[Stack, CallPath] = {}
    paths, workers = [], set()
    for sample, stack in pairs:
        region = region_of(sample, stack)
        # A large frame cuts the stack short. A thread with one is taken for OpenMP's.
        is_cut = not any(START_UP.match(place.symbol) for place in sample.stack[-2:])
        if (
            stack.region is not None or (is_cut and hot_place(stack))
        ) and sample.thread != sample.process:
            workers.add(sample.thread)
        if stack.region == 0 and sample.thread != sample.process:
            prefix = prefixes.get(region, ()) if region else ()
            stack = stack._replace(places=prefix + stack.places, region=len(prefix))
        elif stack.region:
            prefixes[region] = stack.places[: stack.region]
        if stack not in known:
            known[stack] = path_of(stack, symbols)
        paths.append(known[stack])
    return paths, workers
