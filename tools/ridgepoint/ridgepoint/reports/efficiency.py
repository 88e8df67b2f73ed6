"""The factors of a run's parallel efficiency, as the POP Centre of Excellence defines them."""

from dataclasses import dataclass

from ridgepoint.reports.run_record import RunRecord


@dataclass(frozen=True)
class Efficiency:
    """From four times of the main loop, each at most the next. A rank *works* unless it waits."""

    mean_working: float
    most_working: float
    ideal: float | None  # if messages took no time; not in every record
    seconds: float

    @property
    def load_balance(self) -> float:
        return self.mean_working / self.most_working

    @property
    def communication(self) -> float:
        """The product of the next two."""
        return self.most_working / self.seconds

    @property
    def serialisation(self) -> float | None:
        return self.most_working / self.ideal if self.ideal else None

    @property
    def transfer(self) -> float | None:
        return self.ideal / self.seconds if self.ideal else None


def by_rank(run: RunRecord, field: str) -> list[float]:
    """In a job of more than 256 ranks, each value is the largest of several ranks'."""
    return [item.number() for item in run.main.item[field].items()]


def efficiency_of(run: RunRecord) -> Efficiency:
    seconds = run.main.seconds
    mean = max(run.main.mean - run.kinds()["waiting"], 1e-9 * seconds)
    most = min(max([mean, *by_rank(run, "working_by_rank")]), seconds)
    loop = run.record["main_loop"]
    ideal = loop["ideal_seconds"].number() if loop and loop["ideal_seconds"] else None
    return Efficiency(mean, most, ideal and min(max(ideal, most), seconds), seconds)


def working_cost(run: RunRecord) -> float:
    """Core-seconds of work for a unit of the problem. Its growth is the loss in computation."""
    return efficiency_of(run).mean_working * run.cores / run.work


@dataclass(frozen=True)
class Node:
    host: str
    working: float  # seconds, of its slowest rank
    waiting: float
    latency: float  # to the next node


def nodes_of(run: RunRecord) -> list[Node]:
    loop = run.record["main_loop"]
    return [
        Node(
            node["host"].text(),
            *(node[f"{key}_seconds"].number() for key in ("working", "wait", "latency")),
        )
        for node in (loop["nodes"].items() if loop else [])
    ]
