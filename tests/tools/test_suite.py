"""The whole suite from an installed package, and what the audit and the pages make of it."""

import json
import math
import shutil

import h5py
import pytest
from decks import DECKS
from installed import call, unpack_package
from pages import HOSTILE, in_browser, rows
from suites import case_of, edit, edit_runs, reseal, result_of, scale_times, suite
from tool import refusal, sandy_bridge, write


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    prefix = unpack_package(folder := tmp_path_factory.mktemp("package"))
    call(prefix / "bin/ridgepoint", "suite", "run", "--size", "tiny", "--out", "tiny", cwd=folder)
    return folder / "tiny"


@pytest.fixture
def sent(original, tmp_path):
    return shutil.copytree(original, tmp_path / "sent")


def refused(folder, *options):
    text = suite("check", folder, *options, status=3).stdout
    assert "valid; score" not in text
    return text.partition("INVALID, so there is no score:")[2]


def test_tiny_is_valid_and_its_score_follows_from_the_runs(original):
    result = result_of(original)
    assert result["valid"]
    assert {case["app"] for case in result["cases"]} == set(DECKS)
    logs = []
    for case in result["cases"]:
        assert case["verified"]
        assert case["fom"] > 0
        assert case["error"] <= case["error_limit"]
        records = sorted(original.glob(f"cases/{case['name']}/run_*/run.json"))
        regions = [json.loads(file.read_text())["regions"] for file in records]
        times = sorted(r["seconds"]["max"] for each in regions for r in each if r["kind"] == "loop")
        assert case["spread"] == pytest.approx((times[2] - times[0]) / times[1])
        logs.append(math.log(case["reference_seconds"] / times[1]))
        assert (case["plugin"], case["build"]["type"]) == (None, "Release")
        assert case["placement"]["threads"] == 1
    assert result["score"] == pytest.approx(math.exp(sum(logs) / len(logs)))
    assert result["tier"] == "base"


def test_a_copy_passes_the_audit_which_says_what_it_cannot_see(sent):
    for stray in ("._traces.h5", "my plot.csv"):
        (sent / "cases/acoustic/run_1" / stray).write_text("")
    before = {file: file.read_bytes() for file in sent.rglob("*") if file.is_file()}
    text = suite("check", sent).stdout
    assert "valid; score" in text
    assert "It cannot detect" in " ".join(text.split())
    assert before == {file: file.read_bytes() for file in sent.rglob("*") if file.is_file()}


def test_a_changed_deck_is_refused_whichever_copy_shows_it(sent):
    edit(sent / "cases/sound/deck.yaml", lambda deck: deck["time"].update(cfl=1.1))
    assert "cases/sound/deck.yaml has changed since the run" in refused(sent)
    edit_runs(sent, "charges", lambda record: record["deck"].update(order=6))
    edit_runs(sent, "plasma", lambda r: r.update(command=r["command"] + " --set=time.cfl=0.99"))
    text = refused(sent)
    assert "sound: its deck is not the suite's: it differs in time.cfl" in text
    assert "charges: its deck is not the suite's: it differs in order" in text
    assert "plasma: its command is not the plan's" in text


def test_an_edited_time_is_refused(sent):
    def halve_the_loop(record):
        (loop,) = (region for region in record["regions"] if region["kind"] == "loop")
        loop["seconds"] = {key: value / 2 for key, value in loop["seconds"].items()}

    def halve_the_result_too(record):
        halve_the_loop(record)
        record["results"]["loop_seconds"] /= 2

    edit(sent / "cases/galaxy/run_2/run.json", scale_times(0.9))
    assert "galaxy: in repeat 2, cases/galaxy/run_2/run.json has changed" in refused(sent)
    edit_runs(sent, "acoustic", halve_the_loop)
    edit_runs(sent, "tokamak", halve_the_result_too)
    edit(sent / "cases/sound/run_3/run.json", lambda record: record["fom"].update(value=1e12))
    reseal(sent)
    text = refused(sent)
    assert "by its regions, but" in text.partition("acoustic: ")[2].splitlines()[0]
    assert "tokamak: its region step took less time than its parts" in text
    assert "sound: the speeds and times of repeats 1 and 3 imply different amounts" in text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s.update(score=2 * s["score"]), "differs from the runs in score"),
        (
            lambda s: s["cases"][2]["seconds"].update(median=0.1),
            "seconds.median of the case charges",
        ),
        (lambda s: s["cases"][0].update(joules={"made_up": 1}), "joules"),
        (lambda s: s["cases"].pop(1), "lacks the case elastic"),
        (lambda s: s.update(cases=7), "expected a list"),
    ],
)
def test_a_summary_that_the_runs_do_not_give_is_refused(sent, change, message):
    edit(sent / "suite.json", change)
    assert message in refused(sent)


def test_times_that_agree_but_pass_the_roofs_are_refused(sent, tmp_path):
    edit_runs(sent, "elastic", scale_times(1e-3))
    text = refused(sent, "--machine", write(tmp_path / "machine.json", sandy_bridge()))
    assert "times as fast as the machine's" in text.partition("elastic: ")[2].splitlines()[0]


def test_a_result_without_roofs_passes_only_with_those_of_the_auditor(original, sent):
    (sent / "machine.json").unlink()
    suite("collect", sent)
    assert "give the machine's roofs with --machine" in refused(sent)
    suite("check", sent, "--machine", original / "machine.json")


def test_repeats_that_are_hidden_copied_or_from_another_machine_are_refused(sent):
    shutil.copytree(sent / "cases/sound/run_3", sent / "cases/sound/run_4")
    first = json.loads((sent / "cases/galaxy/run_1/run.json").read_text())
    edit(sent / "cases/galaxy/run_2/run.json", lambda r: r.update(first, command=r["command"]))
    edit(sent / "cases/plasma/run_3/run.json", lambda r: r["machine"].update(nodes=2))
    reseal(sent)
    text = refused(sent)
    assert "sound: it has a repeat 4, which its plan leaves out" in text
    assert "galaxy: two of its repeats are copies of one run" in text
    assert "plasma: repeats 1 and 3 ran on different hardware" in text


def test_a_missing_case_or_repeat_leaves_no_score(sent):
    shutil.rmtree(sent / "cases/wakefield")
    shutil.rmtree(sent / "cases/seabed/run_3")
    text = refused(sent)
    assert "wakefield: it is missing" in text
    assert "seabed: in repeat 3, cases/seabed/run_3/run.json is missing" in text
    assert "suite.json says that it is valid" in text
    suite("collect", sent, status=3)
    assert (result_of(sent)["valid"], result_of(sent)["score"]) == (False, None)
    assert [case_of(sent, name)["verified"] for name in ("wakefield", "sound")] == [False, True]


def test_wrong_or_unreadable_answers_are_refused(sent):
    with h5py.File(sent / "cases/acoustic/run_1/traces.h5", "r+") as file:
        file["pressure"][1] *= 1.02
    with h5py.File(sent / "cases/tokamak/run_2/tokamak.h5", "r+") as file:
        file["orbits"][5, -1, 2] = math.nan
    (sent / "cases/seabed/run_1/traces.h5").write_text("not HDF5")
    history = sent / "cases/plasma/run_1/energy.csv"
    history.write_text("\n".join(history.read_text().splitlines()[:10]))
    edit(sent / "cases/stencil/run_3/run.json", lambda r: r["results"].update(checksum="0"))
    reseal(sent)
    text = refused(sent)
    for case, repeat in (("acoustic", 1), ("tokamak", 2), ("stencil", 3)):
        assert f"{case}: in repeat {repeat}, its answer is wrong" in text
    for case in ("seabed", "plasma"):
        assert f"{case}: in repeat 1, its results cannot be compared with the answer" in text


@pytest.mark.parametrize(
    ("part", "tier", "status"),
    [("kernels", "base", 3), ("kernels", "ported", 0), ("rest", "ported", 3)],
)
def test_a_tier_allows_only_its_own_changes_of_the_sources(sent, part, tier, status):
    edit_runs(sent, "*", lambda record: record["build"]["sources"].update({part: "other"}))
    edit(sent / "plan.json", lambda plan: plan.update(tier=tier))
    suite("collect", sent)
    text = suite("check", sent, status=status).stdout
    assert ("are not this installation's" in text) == bool(status)


def test_a_plan_cannot_excuse_what_its_tier_forbids(sent):
    edit(sent / "plan.json", lambda plan: plan["choices"]["sound"].update(settings={"degree": "3"}))
    assert "sound: it sets degree, which changes the scheme and needs the tier" in refused(sent)


def test_the_page_sets_two_systems_side_by_side_and_keeps_text_as_text(original, sent, tmp_path):
    edit_runs(sent, "elastic", scale_times(4))
    edit_runs(sent, "*", lambda record: record["build"].update(flags=HOSTILE))
    edit_runs(sent, "sound", lambda record: record["joules"].update(rapl=250))
    edit(sent / "plan.json", lambda plan: plan.update(name=HOSTILE + "\x1b[2J"))
    assert "\x1b" not in suite("collect", sent).stdout
    suite("report", original, sent, "--out", tmp_path / "suite.html")
    page = (tmp_path / "suite.html").read_text()
    assert float(rows(page, "scores")[1]["times A"]) == pytest.approx(4**-0.1, abs=1e-3)
    assert rows(page, "scores")[1]["name"].startswith("'=a")
    first, second, *_ = rows(page, "why-b")
    assert (first["case"], first["times A's speed"]) == ("elastic", "0.25")
    assert "The region that changes most is step" in first["why"]
    assert "under 5 %" in second["why"]
    assert [row["case"] for row in rows(page, "energy-rapl") if row["B: joules"] == "250.0"] == [
        "sound"
    ]
    assert all(row["A: share"].endswith("%") for row in rows(page, "shares"))
    shown = in_browser(page, tmp_path)
    assert (shown["title"], shown["scripts"], shown["outside"]) == ("Ridgepoint suite", 0, [])
    assert shown["text"].count(HOSTILE) == 2
    assert "They differ in: flags." in shown["text"]


def test_the_page_shows_no_score_that_the_audit_refuses(original, sent, tmp_path):
    edit(sent / "suite.json", lambda summary: summary.update(score=99))
    suite("report", sent, original, "--out", tmp_path / "suite.html")
    scores = rows((tmp_path / "suite.html").read_text(), "scores")
    assert [scores[0]["score"], scores[1]["times A"]] == ["INVALID", ""]


def test_an_upgrade_that_slows_a_case_is_found(original, sent):
    assert "WORSE" not in suite("compare", original, sent).stdout
    edit_runs(sent, "galaxy", scale_times(10))
    lines = suite("compare", original, sent, status=3).stdout.splitlines()
    assert [line.split()[0] for line in lines if " WORSE " in line] == ["galaxy"]
    assert "better" in suite("compare", sent, original).stdout


def test_results_of_two_sizes_are_not_compared(original, sent, tmp_path):
    edit(sent / "plan.json", lambda plan: plan.update(size="small"))
    assert "sizes" in refusal("suite", "compare", original, sent)
    assert "sizes" in refusal("suite", "report", original, sent, "--out", tmp_path / "page.html")
    assert "no plan.json" in refusal("suite", "check", tmp_path)
