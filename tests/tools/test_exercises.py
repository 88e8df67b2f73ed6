"""Every starter and solution is right, and the commands round them work."""

import json
import re
import shutil

import pytest
from kernels import EXERCISES, altered, check, exercise, started
from pages import HOSTILE, in_browser, rows
from programs import ROOT, SERIAL, long_unless
from tool import SANDY_BRIDGE, refusal, results


def test_the_list_has_a_line_for_each_exercise_with_the_name_first():
    assert [line.split()[0] for line in exercise("list").stdout.splitlines()] == EXERCISES


@pytest.mark.parametrize("kernel", long_unless(["solution"], ["starter", "solution"]))
@pytest.mark.parametrize(
    "name", long_unless(["jacobi", "seismic", "halo", "vlist", "plume"], EXERCISES)
)
def test_starters_and_solutions_are_right(name, kernel, tmp_path):
    folder = started(name, tmp_path / "équipe 1, $x")
    shutil.copyfile(ROOT / "exercises" / name / f"{kernel}.cpp", next(folder.glob("*.cpp")))
    run = check(folder, "--seed", len(kernel))
    assert run.status == 0, run.stdout
    unexpected = [
        line for line in run.stderr.splitlines() if not (SERIAL and "has no threads" in line)
    ]
    assert unexpected == []
    assert "'s results are right in all" in run.stdout


@pytest.mark.parametrize("name", long_unless(["seismic"], ["seismic", "push"]))
def test_a_portable_kernel_is_checked_in_a_devices_memory(name, tmp_path, separate):
    folder = tmp_path / "work"
    exercise("start", name, folder, "--portable")
    separate()
    assert check(folder).stdout.startswith("The kernel's results are right in all")
    old, new = (
        ("+ box.hi[0]", "+ box.hi[0] - 1") if name == "seismic" else ("cycle = 0", "cycle = 1")
    )
    kernel = folder / "kernel.cpp"
    kernel.write_text(kernel.read_text().replace(old, new))
    assert check(folder).status == 3
    assert "seismic, push" in refusal("exercise", "start", "jacobi", tmp_path / "no", "--portable")


def test_start_overwrites_nothing_and_stays_out_of_the_checkout(tmp_path):
    folder = started("jacobi", tmp_path / "work")
    (folder / "kernel.cpp").write_text("mine")
    assert "already exists and is not an empty folder" in refusal(
        "exercise", "start", "halo", folder
    )
    assert (folder / "kernel.cpp").read_text() == "mine"
    assert "inside Ridgepoint's sources" in refusal("exercise", "start", "halo", ROOT / "work")
    assert "did you mean 'jacobi'" in refusal("exercise", "start", "Jacoby", tmp_path / "other")
    assert "is not a work folder" in refusal("exercise", "check", tmp_path)


def test_hints_come_in_steps(tmp_path):
    folder = started("halo", tmp_path / "work")
    assert exercise("hint", folder).stdout.startswith("Hint 1. Wait once")
    assert exercise("hint", folder, 2).stdout.startswith("Hint 2.")
    assert "has hints 1 to 4" in refusal("exercise", "hint", folder, 5)
    assert "solution.cpp" in exercise("solution", folder).stdout


def test_a_change_to_a_header_of_the_team_is_compiled(tmp_path):
    folder = started("jacobi", tmp_path / "work")
    kernel = folder / "kernel.cpp"
    kernel.write_text('#include "mine.hpp"\n' + kernel.read_text().replace("0.25", "share"))
    for share, status in (("0.25", 0), ("0.5", 3)):
        (folder / "mine.hpp").write_text(f"constexpr double share = {share};\n")
        assert check(folder).status == status


def test_a_grade_is_kept_with_its_kernel_and_names_the_bottleneck(tmp_path):
    folder = started("derivative", tmp_path / "work", "--team", HOSTILE)
    run = exercise("grade", folder, "--rounds", 3, "--machine", SANDY_BRIDGE, "--timeout", 120)
    assert run.status == 0, run.stdout + run.stderr
    speed_up = r"speed-up +[\d.]+ times as fast as the starter \(.* [\d.]+ to [\d.]+\)"
    assert re.search(speed_up, run.stdout)
    assert "Hint 1. Put the lanes innermost" in run.stdout
    (file,) = folder.glob("grades/*.json")
    assert (file.with_suffix("") / "kernel.cpp").read_text() == (folder / "kernel.cpp").read_text()
    assert json.loads(file.read_text())["team"] == HOSTILE
    assert exercise("leaderboard", tmp_path, "--out", tmp_path / "page.html").status == 0


def test_a_teams_kernel_has_its_own_traffic(tmp_path):
    """Three rows of 1.5 million points overflow that machine's L3, so the plain loop fetches three
    rows and the one that it writes. The solution takes all 16 steps in one pass."""
    folder = started("jacobi", tmp_path / "work")
    shutil.copyfile(ROOT / "exercises/jacobi/solution.cpp", folder / "kernel.cpp")
    run = exercise("grade", folder, "--rounds", 3, "--machine", SANDY_BRIDGE, "--timeout", 120)
    assert "to and from memory in a simulated cache" in run.stdout, run.stdout + run.stderr
    runs = [folder / "runs" / name for name in ("starter", "yours")]
    starter, yours = (r["levels"][-1] for r in results("ecm", *runs, "--machine", SANDY_BRIDGE))
    assert (starter["lines_in"], starter["lines_out"]) == pytest.approx((4, 1), rel=0.03)
    assert (yours["lines_in"], yours["lines_out"]) == pytest.approx((2 / 16, 2 / 16), rel=0.2)
    point = results("roofline", runs[0], "--machine", SANDY_BRIDGE, "--out", tmp_path / "r.png")[0]
    assert point["memory_intensity"] == pytest.approx(4 / 40, rel=0.03)


def test_a_whole_program_is_checked_and_graded(tmp_path):
    wrong = check(altered("plume", tmp_path / "wrong", "size() / 100", "size() / 99"))
    assert (wrong.status, "'exposure' is" in wrong.stdout) == (3, True)
    folder = started("plume", tmp_path / "work")
    shutil.copyfile(ROOT / "exercises/plume/solution.cpp", folder / "program.cpp")
    run = exercise("grade", folder, "--rounds", 3)
    assert run.status == 0, run.stdout + run.stderr
    (file,) = folder.glob("grades/*.json")
    assert (file.with_suffix("") / "program.cpp").exists()
    assert exercise("leaderboard", tmp_path, "--out", tmp_path / "page.html").stdout.endswith(
        "1 team on 1 machine\n"
    )


def write_grade(folder, team, progress, level, hour=9, **changes):
    ratio = {"ratio": 8**progress, "low": 0.9 * 8**progress, "high": 1.1 * 8**progress}
    grade = {
        **{"kind": "ridgepoint grade", "format": 1, "exercise": "jacobi", "team": team},
        **{"time": f"2030-01-01T{hour:02}:00:00Z", "seed": 1, "rounds": 4},
        **{"processor": "A", "build": "GNU", "speed_up": ratio},
        **{"tuned_speed_up": {"ratio": 8, "low": 7, "high": 9}, "progress": progress},
        **{"level": level, "bound_fraction": 0.2, "bound_limit": "memory"},
    }
    file = folder / f"grade-{len(list(folder.iterdir()))}.json"
    file.write_text(json.dumps(grade | changes))


def test_the_leaderboard_takes_last_grades_and_keeps_machines_apart(tmp_path):
    write_grade(tmp_path, "early", 0.3, "bronze", hour=11)
    write_grade(tmp_path, "early", 0.9, "gold")
    write_grade(tmp_path, HOSTILE, 0.6, "silver")
    write_grade(tmp_path, HOSTILE, -0.1, "none", exercise="halo")
    write_grade(tmp_path, "laptop", 1.0, "gold", processor="B")
    write_grade(tmp_path, "future", 1.0, "gold", format=2)
    (tmp_path / "grade-cut.json").write_text('{"kind": ')
    run = exercise("leaderboard", tmp_path, "--out", tmp_path / "board.html")
    assert (run.status, run.stdout.count("left out")) == (0, 2)
    page = (tmp_path / "board.html").read_text()
    first = [(row["team"], row["level"]) for row in rows(page, "machine-1-jacobi")]
    assert first == [("'" + HOSTILE, "silver"), ("early", "bronze")]
    assert [(row["team"], row["points"]) for row in rows(page, "machine-2")] == [("laptop", "3")]
    shown = in_browser(page, tmp_path)
    assert (shown["title"], shown["scripts"], shown["outside"]) == ("Leaderboard", 0, [])
    assert HOSTILE in shown["text"]
