"""An acceptance test's folder, which has a suite for each node, and the verdict on each."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json
from ridgepoint.reports.answers import results_of, tolerances
from ridgepoint.suite.plan import FORMAT
from ridgepoint.suite.result import Result, read_result
from ridgepoint.tables import percent

HOST = re.compile(r"[A-Za-z0-9][\w.-]{0,252}", re.ASCII)
NODE_LIST = "nodes.json"


@dataclass
class Node:
    """The little that is kept of a node's result, so that thousands fit in memory."""

    name: str
    size: str
    score: float | None
    times: dict[str, list[float]]  # of the verified cases
    checksums: dict[tuple[str, str], str]  # that have to repeat, by case and processor
    wrong: list[str]
    unfinished: list[str]
    crashes: list[str] = field(default_factory=list)
    slow: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        faults = {"WRONG": self.wrong, "CRASHED": self.crashes, "SLOW": self.slow}
        faults |= {"UNFINISHED": self.unfinished}
        return next((word for word, reasons in faults.items() if reasons), "passed")

    @property
    def reasons(self) -> list[str]:
        return self.wrong + self.crashes + self.slow + self.unfinished


def node_of(name: str, result: Result) -> Node:
    node = Node(name, result.plan.size.name, result.score, {}, {}, [], [], result.crashes)
    for case in result.plan.choices:
        each = result.cases[case]
        if not each.verified:
            faults = node.unfinished if each.is_missing else node.wrong
            faults.append(f"{case}: {each.problems[0]}")
            continue
        node.times[case], run = each.times, each.median_run
        if "checksum" in tolerances(run.record):
            node.checksums[case, str(run.hardware)] = str(results_of(run.record).get("checksum"))
    return node


def median_node_seconds(nodes: list[Node]) -> dict[str, float]:
    """Each case's time on the median node. Of two nodes in the middle, the faster one counts."""
    cases = dict.fromkeys(case for node in nodes for case in node.times)
    return {
        case: statistics.median_low(
            statistics.median(n.times[case]) for n in nodes if case in n.times
        )
        for case in cases
    }


def judge(nodes: list[Node], tolerance: float) -> None:
    """Against the other nodes. A checksum needs a majority, so a tie condemns both sides."""
    usual = median_node_seconds(nodes)
    votes = Counter(vote for node in nodes for vote in node.checksums.items())
    voters = Counter(key for node in nodes for key in node.checksums)
    for node in nodes:
        if not node.reasons:
            node.unfinished += [
                f"{case}: it is missing" for case in usual if case not in node.times
            ]
        for case, times in node.times.items():
            if (excess := statistics.median(times) / usual[case] - 1) > tolerance:
                node.slow.append(f"{case} takes {percent(excess)} longer than on the median node")
        for key, checksum in node.checksums.items():
            if 2 * votes[key, checksum] <= voters[key]:
                node.wrong.append(f"{key[0]}: its checksum is not that of most nodes")


def node_names(folder: Path) -> list[str]:
    top = read_json(folder / NODE_LIST)
    top.require_format(FORMAT)
    for item in (items := top["nodes"].items(1)):
        if not HOST.fullmatch(item.text()):
            raise item.expected("the name of a node")
    return [item.text() for item in items]


def read_nodes(folder: Path) -> list[Node]:
    nodes = []
    for name in node_names(folder):
        try:
            nodes.append(node_of(name, read_result(folder / "nodes" / name)))
        except InputError as error:
            nodes.append(Node(name, "", None, {}, {}, [], [str(error)]))
    return nodes
