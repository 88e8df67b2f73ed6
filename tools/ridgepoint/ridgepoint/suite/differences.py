"""Why one system is faster than another, from their roofs, their regions and their builds."""

from collections.abc import Iterator

from ridgepoint.suite.result import CaseResult, Result
from ridgepoint.tables import percent, printable
from ridgepoint.uncertainty import Change, change

NOISE = 0.03  # that single runs are taken to have
NOTABLE = 0.05


def speed_change(a: CaseResult, b: CaseResult) -> Change:
    return change(b.times, a.times, NOISE)


def common_cases(a: Result, b: Result) -> list[tuple[CaseResult, CaseResult]]:
    pairs = zip(a.cases.values(), b.cases.values(), strict=True)
    return [(x, y) for x, y in pairs if x.verified and y.verified]


def facts(result: Result) -> dict[str, str]:
    """What describes a system. A fact that varies between the cases lists its values."""
    found: dict[str, list[object]] = {}
    for each in result.good:
        run, choice = each.typical, result.plan.choices[each.case.name]
        build, machine = run.record["build"], run.record["machine"]
        libraries = build["libraries"].value if isinstance(build["libraries"].value, dict) else {}
        name = each.case.name
        plugin = f"{name}: {choice.plugin} ({choice.plugin_sha256[:12]})"
        settings = ", ".join(f"{key}={value}" for key, value in choice.settings.items())
        for fact, value in {
            "tier": result.plan.tier,
            "processor": machine["processor"].value,
            "GPU": machine["device"].value,
            "nodes": machine["nodes"].value,
            "ranks x threads": f"{run.ranks} x {run.threads}",
            "launcher": choice.launcher,
            "commit": build["commit"].value,
            "compiler": build["compiler"].value,
            "flags": build["flags"].value,
            "MPI": libraries.get("mpi"),
            "Kokkos": libraries.get("kokkos"),
            "variants": choice.variant if choice.variant == "tuned" else f"{name}: {run.variant}",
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
    """Of each region in the main loop, without those inside, as the mean of ranks and repeats."""
    seconds: dict[str, float] = {}
    for run in each.runs:
        for region in run.loop:
            seconds[region.path] = seconds.get(region.path, 0) + region.own / len(each.runs)
    return seconds


def outside_computing(each: CaseResult) -> float:
    kinds = each.typical.kinds()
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
    if a.typical.variant != b.typical.variant:
        yield printable(f"The variants are {a.typical.variant} and {b.typical.variant}.")


def explanation(a: CaseResult, b: CaseResult, names: tuple[str, str]) -> str:
    if speed_change(a, b).verdict(NOTABLE) == "no clear change":
        return f"The difference is under {percent(NOTABLE)}, or within the scatter of the repeats."
    return " ".join(reasons(a, b, names))
