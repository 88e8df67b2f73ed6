"""The suite on every node, among pretend hosts."""

import json
import shutil
import subprocess

from hosts import between_hosts, require_hosts
from pages import rows
from programs import BIN, ROOT
from ridgepoint.suite.nodes import Node, judge
from suites import edit_runs, scale_times, suite
from tool import refusal, write

# It stops host3's ranks for nine tenths of the time, and gives host4 another potential.
FAULTS = """case $(hostname) in
  host3) "$@" & while kill -STOP $! 2>/dev/null; do sleep 0.09; kill -CONT $!; sleep 0.01; done ;;
  host4) exec "$@" --set=potential.amplitude=21 ;;
  *) exec "$@" ;;
esac"""


def test_a_slowed_node_and_a_wrong_one_are_named(tmp_path):
    require_hosts()
    site = write(
        tmp_path / "site.yaml", {"binding": "none", "wrapper": ["bash", "-c", FAULTS, "-"]}
    )
    (tmp_path / "nodes").write_bytes(b"host1 slots=2\r\nhost2\r\n# rack 2\r\nhost3\r\nhost4\r\n")
    out = tmp_path / "out"
    command = [ROOT / "scripts/hosts", "--hosts=4", BIN / "ridgepoint", "suite", "accept"]
    command += ["--site", site, "--nodes-file", tmp_path / "nodes", "--out", out, "--size=tiny"]
    command += ["--cases=tokamak", "--repeats=1", "--tolerance=200", "--at-once=1"]
    run = subprocess.run(command, env=between_hosts(), capture_output=True, text=True, timeout=600)
    assert run.returncode == 3, run.stdout + run.stderr
    nodes = json.loads((out / "acceptance.json").read_text())["nodes"]
    assert [node["verdict"] for node in nodes] == ["passed", "passed", "SLOW", "WRONG"], run.stdout
    assert [row["node"] for row in rows((out / "report.html").read_text(), "failed")] == [
        "host3",
        "host4",
    ]
    record = json.loads((out / "nodes/host2/cases/tokamak/run_1/run.json").read_text())
    assert record["machine"]["host"] == "host2"

    later = shutil.copytree(out, tmp_path / "later")
    assert "0 of 3 nodes did worse" in suite("compare", out, later).stdout
    edit_runs(later / "nodes/host2", "tokamak", scale_times(1.5))
    assert suite("compare", out, later, status=3).stdout.splitlines()[1].split()[:3] == [
        "host2",
        "tokamak",
        "WORSE",
    ]


def test_one_bad_repeat_does_not_name_a_node_but_an_odd_checksum_does():
    def node(times, checksum="a"):
        return Node("n", "tiny", 1, {"sound": times}, {("sound", "cpu"): checksum}, [], [])

    def verdicts(*nodes):
        judge(list(nodes), tolerance=0.1)
        return [each.verdict for each in nodes]

    nodes = node([1, 1, 1]), node([1, 1, 3]), node([1, 1.2, 1.2]), node([1, 1, 1], "b")
    assert verdicts(*nodes) == ["passed", "passed", "SLOW", "WRONG"]
    assert verdicts(node([1]), node([1], "b")) == ["WRONG", "WRONG"]
    other_case = Node("n", "tiny", 1, {"galaxy": [1]}, {}, [], [])
    assert verdicts(node([1]), other_case) == ["UNFINISHED", "UNFINISHED"]


def test_a_node_that_has_crashed_once_does_not_pass_later(tmp_path):
    once = f'mkdir {tmp_path}/crashed 2>/dev/null && echo "Bus error" && exit 135; exec "$@"'
    site = write(tmp_path / "site.yaml", {"launcher": ["bash", "-c", once, "{host}"]})
    accept = "accept", "--size=tiny", "--cases=charges", "--repeats=1", "--ranks=1", "--nodes=here"
    for _ in range(2):
        text = suite(*accept, "--site", site, "--out", tmp_path / "out", status=3).stdout
        assert text.splitlines()[1].split()[:5] == ["here", "CRASHED", "charges:", "Bus", "error"]
    assert json.loads((tmp_path / "out/acceptance.json").read_text())["nodes"][0]["seconds"]


def test_a_name_that_is_no_node_is_refused(tmp_path):
    accept = "suite", "accept", "--size=tiny", "--out", tmp_path / "out"
    assert "is not the name of a node" in refusal(*accept, "--nodes=a,../b")
    assert "there are no nodes" in refusal(*accept)
    site = write(tmp_path / "site.yaml", {"launcher": "mpirun -n {ranks}"})
    assert "{host}" in refusal(*accept, "--nodes=a", "--site", site)
    assert not (tmp_path / "out").exists()
