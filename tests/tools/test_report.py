import xml.etree.ElementTree as ET

import pytest
from pages import HOSTILE, download, findings, in_browser, report, rows
from programs import BIN, ROOT, execute, small_deck
from records import write_record
from tool import SANDY_BRIDGE, refusal


@pytest.fixture
def delay(monkeypatch):
    def plant(rank, region, fault="delay"):
        monkeypatch.setenv("KOKKOS_PROFILE_LIBRARY", str(BIN.parent / "tests/libplanted_fault.so"))
        monkeypatch.setenv("FAULT", fault)
        monkeypatch.setenv("FAULT_RANK", str(rank))
        monkeypatch.setenv("FAULT_REGION", region)

    return plant


@pytest.mark.parametrize(("rank", "region"), [(2, "velocity"), (1, "pressure")])
def test_a_planted_delay_is_named_and_ranks_that_wait_are_not(iwave, delay, tmp_path, rank, region):
    delay(rank, region)
    run = iwave(small_deck(), "--variant=tiled", ranks=4)
    found = findings(report(run.folder, out=tmp_path / "report.html"))
    assert found[0].startswith(
        f"Rank {rank} holds up the others in step/rim/{region}. That rank is slow"
    )
    assert not any(claim.startswith("Rank") for claim in found[1:])


def test_an_uneven_cut_is_told_from_a_slow_rank(pic, tmp_path):
    density = {"formula": "z < 1e-6 ? 1e24 : 0"}
    species = {"name": "e", "charge": -1, "mass": 1, "density": density, "per_cell": 200}
    deck = {"grid": {"cells": [16, 16, 32], "size": [16e-7, 16e-7, 32e-7]}, "species": [species]}
    run = pic(deck | {"time": {"steps": 10}}, "--variant=reference", ranks=2)
    found = findings(report(run.folder, out=tmp_path / "report.html"))
    assert found[0].startswith("Rank 0 holds up the others in step/particles. The cut is uneven")


def test_a_section_that_one_rank_runs_alone_is_called_serial(iwave, delay, tmp_path):
    delay(0, "receivers")
    run = iwave(small_deck(receivers={"positions": [[10, 10, 10]]}), ranks=2)
    found = findings(report(run.folder, out=tmp_path / "report.html"))
    assert found[0].startswith("Rank 0 holds up the others in step/receivers. That is a serial")


def test_ranks_that_take_turns_lose_to_serialisation(idioms, delay, tmp_path):
    """Each of the two ranks works half of the time, and neither is ever held up by a message."""
    delay(0, "heat3d", "turns")
    deck = {"kernel": "heat3d", "grid": {"points": [16, 16, 16]}, "time": {"steps": 40}}
    page = report(idioms(deck, "--variant=reference", ranks=2).folder, out=tmp_path / "report.html")
    assert findings(page)[0].startswith("The ranks wait for each other in turn")
    (factors,) = rows(page, "efficiency")
    assert float(factors["serialisation"]) == pytest.approx(50, abs=15)
    assert min(float(factors["load balance"]), float(factors["transfer"])) > 80


def test_work_that_moves_is_blamed_only_for_what_it_adds(tmp_path):
    """The rim gains 6 core-seconds, but the sweep loses 4 of them. Waiting adds 3, of 15 in all."""
    write_record(tmp_path / "runs/1", {"fused": 10}, flops={"fused": 100})
    seconds, flops = {"fused": 3, "rim": 3, "wait": 1.5}, {"fused": 60, "rim": 40}
    write_record(tmp_path / "runs/2", seconds, ranks=2, flops=flops)
    page = report(tmp_path / "runs", out=tmp_path / "report.html")
    losses = {row["kind"]: float(row["fast, 2 x 1"]) for row in rows(page, "loss-by-kind")}
    assert losses == {"compute": 13.3, "communication": 0, "waiting": 20, "I/O": 0, "all": 33.3}
    assert findings(page)[:2] == [
        "Communication holds up the ranks.",
        "Work moves into step/rim, where it is slower.",
    ]
    assert float(rows(page, "efficiency")[1]["computation"]) == 83.3


def test_disturbed_runs_are_marked(tmp_path):
    write_record(tmp_path / "runs/idle", {"kernel": 1})
    busy = {"binding": {}, "busy": True, "other_load": 1.5}
    write_record(tmp_path / "runs/busy", {"kernel": 2}, machine=busy)
    page = report(tmp_path / "runs", out=tmp_path / "report.html")
    (marked,) = rows(page, "disturbed-runs")
    assert marked["run"].endswith("busy")
    assert "other programs used 1.5 core" in marked["cause"]
    assert [(row["runs"], row["disturbed"]) for row in rows(page, "speed")] == [("2", "1")]


def test_waiting_in_collective_calls_is_not_blamed_either(pic, delay, tmp_path):
    delay(1, "particles")
    keys = "time.steps=20", "diagnostics.energy_every=1", "grid.cells=[12,12,12]"
    options = [f"--set={key}" for key in (*keys, "parallel.tile=[4,4,4]")]
    run = pic(ROOT / "inputs/pic_small.yaml", *options, ranks=3)
    page = report(run.folder, out=tmp_path / "report.html")
    assert findings(page)[0].startswith(
        "Rank 1 holds up the others in step/particles. That rank is slow"
    )
    loop = rows(page, "shares")[0]
    assert float(loop["waiting s"]) > float(loop["compute s"])


@pytest.mark.parametrize("growth", [1, 4])
def test_the_loss_of_scaling_goes_to_the_regions_that_cause_it(tmp_path, growth):
    """Four ranks take 16 core-seconds for the work of 10; 4 of those are waiting, and 2 output."""
    write_record(tmp_path / "runs/1", {"kernel": 9, "snapshot": 1})
    seconds = {"kernel": 2.25 * growth, "snapshot": 0.75 * growth, "wait": 1.0 * growth}
    write_record(tmp_path / "runs/4", seconds, ranks=4, steps=100 * growth)
    page = report(tmp_path / "runs", out=tmp_path / "report.html")
    losses = {row["region"]: float(row["fast, 4 x 1"]) for row in rows(page, "loss-of-scaling")}
    assert losses == {
        "step/wait": 25,
        "step/snapshot": 12.5,
        "step/kernel": 0,
        "step": 0,
        "all": 37.5,
    }
    assert float(rows(page, "scaling")[1]["speed-up"]) == pytest.approx(2.5)
    assert any("the largest loss is in waiting" in claim for claim in findings(page))


def test_a_failed_run_is_shown_and_its_times_are_not_used(tmp_path):
    write_record(tmp_path / "runs/good", {"kernel": 2})
    check = {"name": "finite", "value": None, "limit": 0, "passed": False}
    write_record(tmp_path / "runs/bad", {"kernel": 1}, status=3, checks=[check])
    page = report(tmp_path / "runs", out=tmp_path / "report.html")
    assert findings(page)[0].startswith("The check finite failed")
    assert [(row["runs"], row["most"]) for row in rows(page, "speed")] == [("1", "50000000.0")]


@pytest.mark.parametrize(
    ("app", "deck", "settings"),
    [
        ("iwave", "seam_small", ["time.steps=8"]),
        ("fmm", "fmm_uniform", ["particles.count=5000"]),
        ("dg", "dg_plane_wave", ["mesh.level=2", "snapshots.final=true"]),
        ("pic", "pic_small", ["time.steps=10", "grid.cells=[8,8,8]"]),
        ("xgc", "xgc_small", ["particles.count=500"]),
        ("idioms", "idioms_wave25", ["grid.points=[40,40,40]", "output.state=true"]),
    ],
)
def test_every_miniapp_gets_all_its_pictures(request, tmp_path, app, deck, settings):
    options = ["--trace", *(f"--set={setting}" for setting in settings)]
    run = request.getfixturevalue(app)(ROOT / f"inputs/{deck}.yaml", *options, ranks=2)
    page = report(run.folder, "--machine", SANDY_BRIDGE, out=tmp_path / "report.html")
    for name in ("imbalance-over-ranks", "timeline-of-ranks", "rooflines", "physics"):
        assert download(page, f"{name}.png").startswith(b"\x89PNG")
        assert ET.fromstring(download(page, f"{name}.svg")).tag.endswith("svg")
    whole = rows(page, "shares")[1]
    tops = sum(r["seconds"]["mean"] for r in run.record["regions"] if "/" not in r["path"])
    assert sum(float(whole[key]) for key in whole if key.endswith(" s")) == pytest.approx(
        tops, 1e-3
    )


def test_names_stay_text_in_the_browser_and_in_csv(tmp_path):
    name = HOSTILE.replace("/", "") + " $x_{$"
    for ranks in (1, 2):
        seconds = {name: 1, "wait": ranks}
        write_record(tmp_path / name / str(ranks), seconds, ranks, variant=name, warnings=[HOSTILE])
    page = report(tmp_path / name, out=tmp_path / "report.html")
    assert rows(page, "speed")[0]["variant"] == "'" + name
    shown = in_browser(page, tmp_path)
    assert (shown["title"], shown["scripts"], shown["outside"]) == (name, 0, [])
    assert HOSTILE in shown["text"]
    assert len(shown["widths"]) == 3
    assert all(shown["widths"])


@pytest.mark.filterwarnings("ignore")  # Hatchet's own, about pandas
def test_hatchet_loads_the_export(iwave):
    import hatchet

    run = iwave(small_deck(), ranks=2)
    assert execute("ridgepoint", "export", run.folder).status == 0
    frame = hatchet.GraphFrame.from_caliper(str(run.folder / "regions.json"))
    frame.update_inclusive_columns()

    def times(nodes, prefix=""):
        for node in nodes:
            path = prefix + node.frame["name"]
            yield path, frame.dataframe.loc[node, "time (inc)"]
            yield from times(node.children, path + "/")

    found = dict(times(frame.graph.roots))
    expected = {region["path"]: region["seconds"]["mean"] for region in run.record["regions"]}
    assert found == pytest.approx(expected, abs=1e-6)


def test_bad_input_gets_one_error(tmp_path):
    assert "no run.json" in refusal("report", tmp_path)
    run = write_record(tmp_path / "run", {"kernel": 1}, format=2)
    assert "format 2" in refusal("report", run, "--out", tmp_path / "report.html")
    assert ".html" in refusal("report", run, "--out", run / "run.json")
    assert not list(tmp_path.glob("report*"))
