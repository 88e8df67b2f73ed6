"""The miniapps on three pretend hosts, which share no memory and talk over TCP."""

import json
import subprocess

import pytest
from decks import DECKS
from hosts import between_hosts, require_hosts
from pages import findings, report, rows
from programs import BIN, ROOT, Run, execute, small_deck


@pytest.fixture
def on_hosts(tmp_path):
    require_hosts()

    def run(app, deck, *options, hosts="host1,host2,host3", delay=0, status=0):
        (tmp_path / "deck.yaml").write_text(json.dumps(deck))
        command = [ROOT / "scripts/hosts", f"--delay={delay}", "mpirun", "--host", hosts]
        command += ["-n", str(len(hosts.split(","))), BIN / app, tmp_path / "deck.yaml"]
        result = subprocess.run(
            [*command, "--out", tmp_path / "hosts", *options],
            env=between_hosts(),
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert result.returncode == status, result.stderr
        return Run(result.returncode, result.stdout, result.stderr, tmp_path / "hosts")

    return run


@pytest.mark.parametrize("app", DECKS)
def test_three_hosts_give_the_answer_of_one_rank_after_a_restart_on_others(on_hosts, tmp_path, app):
    deck, options = DECKS[app], []
    if json.loads(execute(app, "--describe").stdout)["checkpoints"]:
        on_hosts(app, deck, "--set=checkpoint.wall_limit=1e-9", hosts="host2,host3", status=75)
        options = ["--restart"]
    record = on_hosts(app, deck, *options).record
    assert [node["host"] for node in record["main_loop"]["nodes"]] == ["host1", "host2", "host3"]
    assert record["restarted"] == bool(options)
    alone = execute(app, tmp_path / "deck.yaml", "--out", tmp_path / "one", folder=tmp_path / "one")
    expected = alone.record["results"]
    assert record["answer"]
    for name, within in record["answer"].items():
        assert record["results"][name] == pytest.approx(expected[name], abs=within)


def test_the_report_names_a_slow_link_first(on_hosts, tmp_path):
    run = on_hosts("iwave_asg", small_deck(), delay=20)
    page = report(run.folder, out=tmp_path / "report.html")
    assert findings(page)[0] == "The network holds up the ranks. The link of host3 is slow."
    assert [float(row["latency (us)"]) > 20_000 for row in rows(page, "nodes")] == [
        False,
        True,
        True,
    ]
    assert float(rows(page, "efficiency")[0]["transfer"]) < 50
