"""An acceptance test's folder, which has a suite for each node, and the verdict on each."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json
from ridgepoint.reports.answers import tolerances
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
    slow: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        faults = {"WRONG": self.wrong, "SLOW": self.slow, "UNFINISHED": self.unfinished}
        return next((word for word, reasons in faults.items() if reasons), "passed")

    @property
    def reasons(self) -> list[str]:
        return self.wrong + self.slow + self.unfinished


def digest(name: str, result: Result) -> Node:
    checksums = {}
    for each in result.good:
        record = each.typical.record
        if "checksum" in tolerances(each.typical):
            processor = str([record["machine"][key].value for key in ("processor", "device")])
            checksums[each.case.name, processor] = str(record["results"]["checksum"].value)
    bad = [result.cases[case] for case in result.plan.choices if not result.cases[case].verified]
    wrong, unfinished = (
        [f"{each.case.name}: {each.problems[0]}" for each in bad if each.is_missing == is_missing]
        for is_missing in (False, True)
    )
    times = {each.case.name: each.times for each in result.good}
    return Node(name, result.plan.size.name, result.score, times, checksums, wrong, unfinished)


def usual_seconds(nodes: list[Node]) -> dict[str, float]:
    """Of each case on the median node. Of two in the middle, the faster one counts."""
    cases = dict.fromkeys(case for node in nodes for case in node.times)
    return {
        case: statistics.median_low(
            statistics.median(n.times[case]) for n in nodes if case in n.times
        )
        for case in cases
    }


def judge(nodes: list[Node], tolerance: float) -> None:
    """A node is slow only if even its best repeat is, so that one bad moment does not name it."""
    usual = usual_seconds(nodes)
    votes = Counter(vote for node in nodes for vote in node.checksums.items())
    most = {key: count for (key, _), count in reversed(votes.most_common())}
    for node in nodes:
        for case, times in node.times.items():
            if min(times) > (1 + tolerance) * usual[case]:
                excess = percent(statistics.median(times) / usual[case] - 1)
                node.slow.append(f"{case} takes {excess} longer than on the median node")
        for key, checksum in node.checksums.items():
            if votes[key, checksum] < most[key]:
                node.wrong.append(f"{key[0]}: its checksum is not that of the other nodes")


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
            nodes.append(digest(name, read_result(folder / "nodes" / name)))
        except InputError as error:
            nodes.append(Node(name, "", None, {}, {}, [], [str(error)]))
    return nodes
