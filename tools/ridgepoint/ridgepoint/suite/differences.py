"""Why one system is faster than another, from their roofs, their regions and their builds."""

from collections.abc import Iterator

from ridgepoint.suite.result import CaseResult, Result
from ridgepoint.tables import percent, printable

NOTABLE = 0.05


def verdict(before: list[float], after: list[float], tolerance: float) -> str:
    """A change counts only if the repeats' times lie apart by more than the `tolerance`. With ten
    cases on each of many nodes, a confidence interval would often raise a false alarm."""
    if min(after) > (1 + tolerance) * max(before):
        return "WORSE"
    return "better" if min(before) > (1 + tolerance) * max(after) else "no clear change"


def common_cases(a: Result, b: Result) -> list[tuple[CaseResult, CaseResult]]:
    pairs = zip(a.cases.values(), b.cases.values(), strict=True)
    return [(x, y) for x, y in pairs if x.verified and y.verified]


def facts(result: Result) -> dict[str, str]:
    """What describes a system. A fact that varies between the cases lists its values."""
    found: dict[str, list[object]] = {}
    for each in result.verified_cases:
        run, choice = each.median_run, result.plan.choices[each.case.name]
        name = each.case.name
        plugin = f"{name}: {choice.plugin} ({choice.plugin_sha256[:12]})"
        settings = ", ".join(f"{key}={value}" for key, value in choice.settings.items())
        for fact, value in {
            "tier": result.plan.tier,
            "processor": run.hardware["processor"],
            "GPU": run.hardware["device"],
            "nodes": run.hardware["nodes"],
            "ranks x threads": f"{choice.ranks} x {choice.threads}",
            "site file": ", ".join(f"{key}: {value}" for key, value in result.plan.site.items()),
            "commit": run.build.get("commit"),
            "hash of the kernels": str(run.build["sources"].get("kernels"))[:12],
            "hash of the other sources": str(run.build["sources"].get("rest"))[:12],
            "compiler": run.build.get("compiler"),
            "flags": run.build.get("flags"),
            "MPI": run.build["libraries"].get("mpi"),
            "Kokkos": run.build["libraries"].get("kokkos"),
            "variants": run.record.variant,
            "plug-ins": choice.plugin and plugin,
            "settings": settings and f"{name}: {settings}",
        }.items():
            found.setdefault(fact, []).extend([value] if value else [])
    return {
        fact: printable("; ".join(dict.fromkeys(map(str, values)))) or "none"
        for fact, values in found.items()
    }


def different_facts(a: Result, b: Result) -> list[str]:
    first, second = facts(a), facts(b)
    return [fact for fact in first if first[fact] != second.get(fact, first[fact])]


def own_seconds(each: CaseResult) -> dict[str, float]:
    """Each region's exclusive time in the main loop, as the mean of the ranks and the repeats."""
    seconds: dict[str, float] = {}
    for run in each.runs:
        for region in run.record.loop:
            seconds[region.path] = seconds.get(region.path, 0) + region.own / len(each.runs)
    return seconds


def outside_computing(each: CaseResult) -> float:
    kinds = each.median_run.record.kinds()
    return 1 - kinds["compute"] / (sum(kinds.values()) or 1)


def reasons(a: CaseResult, b: CaseResult, names: tuple[str, str]) -> Iterator[str]:
    first, second = names
    if a.roof and b.roof:
        limits = " and ".join(dict.fromkeys([a.roof.limit, b.roof.limit]))
        yield (
            f"The roofs ({limits}) would allow {a.roof.seconds / b.roof.seconds:.2f} times; "
            f"{first} reaches {percent(a.roof_share)} of its own, and {second} "
            f"{percent(b.roof_share)}."
        )
    if abs(outside_computing(a) - outside_computing(b)) > NOTABLE:
        yield (
            f"Messages and waiting take {percent(outside_computing(a))} of the time on {first}, "
            f"and {percent(outside_computing(b))} on {second}."
        )
    before, after = own_seconds(a), own_seconds(b)
    sign = 1 if b.seconds > a.seconds else -1
    path = max(before | after, key=lambda each: sign * (after.get(each, 0) - before.get(each, 0)))
    yield (
        f"The region that changes most is {printable(path)}, from {before.get(path, 0):.3g} s "
        f"to {after.get(path, 0):.3g} s."
    )
    if len(variants := dict.fromkeys(each.median_run.record.variant for each in (a, b))) > 1:
        yield printable(f"The variants are {' and '.join(variants)}.")


def explanation(a: CaseResult, b: CaseResult, names: tuple[str, str]) -> str:
    if abs(a.seconds / b.seconds - 1) < NOTABLE:
        return f"The difference is under {percent(NOTABLE)}."
    if verdict(a.times, b.times, tolerance=0) == "no clear change":
        return "The times of the two systems' repeats overlap, so this may be noise."
    return " ".join(reasons(a, b, names))
