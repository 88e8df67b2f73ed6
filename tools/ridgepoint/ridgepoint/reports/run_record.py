"""A run's regions, and where its time went."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import Item
from ridgepoint.models.runs import open_record
from ridgepoint.reports import older_records

KINDS = ("compute", "communication", "waiting", "I/O")
SHOWN_AS = {"loop": "compute", "io": "I/O"}  # the kinds of run.json that have other names here


def recorded_kind(region: Item) -> str:
    return region["kind"].text(older_records.region_kind(region["path"].text()))


@dataclass(frozen=True)
class Region:
    """Times are in seconds. `own` leaves out the regions inside."""

    path: str
    calls: int
    least: float
    mean: float
    seconds: float  # on the slowest rank
    own: float  # the mean
    busy: float  # the mean of its own, without waiting
    most_busy: float
    busiest_rank: int
    item: Item

    @property
    def is_loop(self) -> bool:
        return recorded_kind(self.item) == "loop"

    @property
    def kind(self) -> str:
        """One of KINDS."""
        kind = SHOWN_AS.get(recorded_kind(self.item), recorded_kind(self.item))
        return kind if kind in KINDS else "compute"

    @property
    def flops(self) -> float:
        """Of all ranks, with the regions inside."""
        return self.item["flops"].number(0)

    @property
    def parent(self) -> str:
        return self.path.rpartition("/")[0]


@dataclass(frozen=True)
class RunRecord:
    record: Item
    app: str
    variant: str
    ranks: int
    threads: int
    status: int
    fom: float
    unit: str
    regions: tuple[Region, ...]

    @property
    def folder(self) -> Path:
        return self.record.file.parent

    @property
    def cores(self) -> int:
        return self.ranks * self.threads

    @property
    def label(self) -> str:
        return f"{self.variant}, {self.ranks} x {self.threads}"

    @property
    def main(self) -> Region:
        tops = [region for region in self.regions if not region.parent]
        return max(tops, key=lambda region: (region.is_loop, region.seconds))

    @property
    def loop(self) -> list[Region]:
        return [region for region in self.regions if region.path.split("/")[0] == self.main.path]

    @property
    def work(self) -> float:
        """Of the main loop. The FMM's figure of merit covers only the V-list."""
        if self.record["results"]["evaluation_seconds"] and self.main.is_loop:
            return self.main.calls * self.record["results"]["particles"].number()
        return self.fom * self.main.seconds if self.main.is_loop else 0

    @property
    def disturbance(self) -> str:
        """Why its times are not to be trusted; empty if nothing is known against them."""
        machine = self.record["machine"]
        if machine["binding"]["oversubscribed"].flag():
            return "ranks or threads shared cores"
        if machine["busy"].flag():
            return f"other programs used {machine['other_load'].number():.1f} cores of a node"
        return ""

    def kind_of(self, path: str) -> str:
        return next((region.kind for region in self.regions if region.path == path), "compute")

    def kinds(self, whole_run: bool = False) -> dict[str, float]:
        """A rank's mean seconds."""
        seconds = dict.fromkeys(KINDS, 0.0)
        for region in self.regions if whole_run else self.loop:
            seconds[region.kind] += region.busy
            seconds["waiting"] += max(region.own - region.busy, 0)
        return seconds


def read_regions(items: list[Item]) -> tuple[Region, ...]:
    inside: dict[str, float] = defaultdict(float)
    for item in items:
        inside[item["path"].text().rpartition("/")[0]] += item["seconds"]["mean"].number()
    regions = []
    for item in items:
        path = item["path"].text()
        least, mean, most = (item["seconds"][key].number() for key in ("min", "mean", "max"))
        own = max(mean - inside[path], 0)
        busy = item["busy_seconds"]
        if not busy:  # an older record, which cannot name a rank
            busy = Item(dict.fromkeys(("mean", "max"), own), item.file)
        times = least, mean, most, own, busy["mean"].number(), busy["max"].number()
        rank = item["busiest_rank"].integer(0, least=0)
        regions.append(Region(path, item["calls"].integer(least=0), *times, rank, item))
    if all(region.parent for region in regions):
        raise items[0].error("the run record is damaged: it has no top-level region")
    return tuple(regions)


def read_run_record(path: Path) -> RunRecord:
    record = open_record(path)
    return RunRecord(
        record=record,
        app=record["app"].text(),
        variant=record["variant"].text(),
        ranks=record["ranks"].integer(),
        threads=record["threads"].integer(),
        status=record["status"].integer(0, least=0),
        fom=record["fom"]["value"].number(),
        unit=record["fom"]["unit"].text(),
        regions=read_regions(record["regions"].items(1)),
    )


def find_runs(path: Path) -> list[Path]:
    """A run, or all the runs under a folder."""
    if not path.is_dir() or (path / "run.json").exists():
        return [path]
    if not (found := sorted(path.rglob("run.json"))):
        raise InputError(
            f"there is no run.json in or under {path}; give a folder that a miniapp has written"
        )
    return found


def read_only_run(path: Path) -> RunRecord:
    if len(found := find_runs(path)) > 1:
        raise InputError(
            f"{path} holds {len(found)} runs; give only one, such as {found[0].parent}"
        )
    return read_run_record(found[0])


@dataclass(frozen=True)
class Repeats:
    """Good runs of one variant on one layout."""

    runs: tuple[RunRecord, ...]

    @property
    def typical(self) -> RunRecord:
        return sorted(self.runs, key=lambda run: run.fom)[(len(self.runs) - 1) // 2]

    @property
    def rates(self) -> list[float]:
        """Of the whole main loop."""
        return [run.work / run.main.seconds for run in self.runs]

    @property
    def rate(self) -> float:
        return statistics.median(self.rates)

    def kind_costs(self) -> dict[str, float]:
        """Each kind's core-seconds for a unit of work, as the mean of the runs."""
        return {
            kind: statistics.fmean(run.kinds()[kind] * run.cores / run.work for run in self.runs)
            for kind in KINDS
        }

    def costs(self) -> dict[str, list[float]]:
        """Each region's own core-seconds for a unit of work, in every run."""
        by_run = [{r.path: r.own * run.cores / run.work for r in run.loop} for run in self.runs]
        paths = dict.fromkeys(path for costs in by_run for path in costs)
        return {path: [costs.get(path, 0) for costs in by_run] for path in paths}


def group(runs: list[RunRecord]) -> list[Repeats]:
    groups = defaultdict(list)
    for run in runs:
        if run.status == 0 and run.work > 0:
            groups[run.app, run.variant, run.ranks, run.threads].append(run)
    return [Repeats(tuple(members)) for members in groups.values()]
