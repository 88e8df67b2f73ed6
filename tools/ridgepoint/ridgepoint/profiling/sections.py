"""The sections of a report on profiles."""

import shlex
from dataclasses import replace

from ridgepoint.profiling import summary
from ridgepoint.profiling.flame_graph import flame_graph
from ridgepoint.profiling.profile import MPI, OPENMP, WORK, Profile, Seconds
from ridgepoint.profiling.scaling_loss import comparison
from ridgepoint.profiling.summary import KINDS, arrows, place_of
from ridgepoint.reports.page import Page
from ridgepoint.tables import Cell, format_count, percent

MOST_ROWS = 20


def profile_page(profiles: list[Profile]) -> Page:
    last = profiles[-1]
    return Page(
        shlex.join(last.command)[:120],
        f"A Ridgepoint report on {format_count(len(profiles), 'profile')}, sampled {last.rate} "
        "times a second" + (f" on {last.processor}." if last.processor else "."),
    )


def add_places(page: Page, profile: Profile) -> None:
    page.section("Functions")
    page.text("Shares are of all samples. A function's own share leaves out those that it calls.")
    rows: list[list[Cell]] = [
        [r["name"], arrows(r["path"]), r["seconds"], 100 * r["share"], 100 * r["inclusive_share"]]
        for r in summary.functions(profile)[:MOST_ROWS]
    ]
    heading = ["function", "main call path", "seconds", "own (%)"]
    page.table("functions", [*heading, "with callees (%)"], rows, 2)
    for title, found in (("Loops", summary.loops(profile)), ("Lines", summary.lines(profile))):
        rows = [
            [
                place_of(r),
                arrows((r["function"],)),
                arrows(r["path"]),
                r["seconds"],
                100 * r["share"],
            ]
            for r in found[:MOST_ROWS]
        ]
        if rows:
            page.section(title)
            page.table(title, ["place", *heading], rows, 3)


def add_waiting(page: Page, profile: Profile, blame: list[summary.Row]) -> None:
    waits = profile.by(lambda path: path.names if path.state in KINDS else None, asleep=True)
    if not waits:
        return
    page.section("Waiting")
    page.text("The threads wait in these calls.")
    rows: list[list[Cell]] = [[arrows(names), s] for names, s in waits.ranked()[:MOST_ROWS]]
    page.table("waiting", ["call path", "seconds"], rows)
    if not blame:
        return
    page.text(
        "The waiting of all threads is blamed on the code that others ran meanwhile: balance that "
        "code, or run it in parallel. The rest is the cost of the communication itself."
    )
    rows = [
        [KINDS[r["kind"]], arrows(r["path"]), r["seconds"], percent(r["share"])]
        for r in blame[:MOST_ROWS]
        if r["share"] >= 0.005
    ]
    page.table("blame", ["waiting in", "blamed on", "seconds", "of all waiting"], rows, 2)


def add_threads(page: Page, profile: Profile) -> None:
    page.section("Ranks and threads")
    rows: list[list[Cell]] = []
    work: Seconds[int] = Seconds()
    for thread in profile.busy_threads:
        alone = replace(profile, threads=[thread])
        spent = summary.states(alone)
        hottest = alone.by(lambda path: path.names[-1] if path.state == WORK else None).ranked()
        name = hottest[0][0] if hottest else None
        rows.append([thread.rank, thread.number, name, spent[WORK], spent[MPI], spent[OPENMP]])
        work[thread.rank] += spent[WORK]
    heading = ["rank", "thread", "hottest function", "work (s)", "in MPI (s)", "in OpenMP (s)"]
    page.table("threads", heading, rows, 3)
    if len(work) > 1:
        for which, (rank, _) in (("most", work.ranked()[0]), ("least", work.ranked()[-1])):
            with page.folded(f"The flame graph of rank {rank}, which has the {which} work"):
                page.parts.append(flame_graph(profile.only(rank, None)))
    page.text("For a report on one rank or thread, give --rank or --thread to 'ridgepoint report'.")


def add_profile(
    page: Page, whole: Profile, rank: int | None = None, thread: int | None = None
) -> None:
    profile = whole.only(rank, thread)
    page.section("Flame graph")
    if chosen := [
        f"{name} {n}" for name, n in (("rank", rank), ("thread", thread)) if n is not None
    ]:
        page.warning(f"This page shows only {' and '.join(chosen)}, except in the table of blame.")
    for note in profile.notes:
        page.warning(f"Note: {note}.")
    if profile.status:
        page.warning(f"The command ended with the status {profile.status}.")
    if not profile.sampled:
        page.text("There are no samples.")
        return
    page.text(summary.headline(profile))
    page.text(
        "Each box is a function, and stands on the one that called it. Its width is its time, with "
        "that of its callees. Blue is MPI, violet is waiting in OpenMP, and green is time off the "
        "core, as for input and output. Point at a box for its figures."
    )
    page.parts.append(flame_graph(profile))
    add_places(page, profile)
    add_waiting(page, profile, summary.blamed(whole))
    add_threads(page, profile)


def add_comparisons(page: Page, profiles: list[Profile], weak: bool) -> None:
    """Of each with the first, which has the fewest cores."""
    page.section(
        "Loss of scaling" if profiles[0].cores < profiles[-1].cores else "Before and after"
    )
    for number, other in enumerate(profiles[1:], 2):
        sentence, heading, rows = comparison(profiles[0], other, weak)
        page.text(sentence)
        page.table(f"profile {number} against the first", heading, rows)
