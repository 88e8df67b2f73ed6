"""`ridgepoint counters`, on stand-ins for a miniapp whose counts are known."""

import json
import subprocess
import sys
from shutil import which

import pytest
from programs import BIN, ROOT
from ridgepoint.counting.metrics import Counts, derive, quantities
from tool import SANDY_BRIDGE, refusal, results

# PVFMM's basic variant, from tables 3 to 7 of the study, for 2.14 million instructions.
EVENTS = {
    "PAPI_TOT_CYC": 1e6,
    "PAPI_TOT_INS": 2.14e6,
    "PAPI_L1_DCM": 61.5 * 2140,
    "PAPI_L2_DCM": 5.38 * 2140,
    "PAPI_L3_TCM": 0.23 * 2140,
    "PAPI_FP_INS": 0.45 * 2.14e6,
    "SIMD_FP_256:PACKED_DOUBLE": 0,
    "FP_COMP_OPS_EXE:SSE_FP_PACKED_DOUBLE": 0,
    "RESOURCE_STALLS:RS": 2e5,
    **{f"UOPS_DISPATCHED_PORT:PORT_{n}": 4e5 for n in range(6)},
}

WITH_FOUR_COUNTERS = """
import json, pathlib, sys
options = dict(word.partition("=")[::2] for word in sys.argv[1:])
asked = options["--events"].split(",")
running = [event for event in asked if event in EVENTS][:4]
for event in set(asked) - set(running):
    print(f"warning: {event} will not be counted: no room", file=sys.stderr)
if "--dry-run" not in options:
    RECORD["kernels"][0] |= {"flops": 1.05e6, "counters": {e: EVENTS[e] for e in running}}
    pathlib.Path(options["--out"], "run.json").write_text(json.dumps(RECORD))
"""

# Each step updates 8 MB, which is 131,072 lines in and as many out.
UPDATES_AN_ARRAY = r"""
#include <cstdlib>
#include <fstream>
#include <string>
volatile double data[1 << 20];
int main(int argc, char** argv) {
  std::string out;
  int steps = 0;
  for (int n = 1; n < argc; ++n) {
    const std::string word = argv[n];
    if (word.starts_with("--out=")) out = word.substr(6);
    if (word.starts_with("--set=time.steps=")) steps = std::stoi(word.substr(17));
  }
  steps = (steps + BLOCK - 1) / BLOCK;
  const int threads = std::atoi(std::getenv("OMP_NUM_THREADS"));
  for (int step = 0; step < steps * threads; ++step)
    for (auto& value : data) value = value + 1;
  if (steps) std::ofstream(out + "/run.json")
    << R"~(BEFORE)~" << steps * 2 * sizeof data << R"~(AFTER)~";
}
"""


@pytest.fixture
def record(idioms):
    return idioms({"kernel": "point3", "grid": {"points": [64]}}).record


def test_groups_and_the_papers_figures(tmp_path, record):
    app = tmp_path / "app"
    app.write_text(f"#!{sys.executable}\n{EVENTS=}\nRECORD={record}\n{WITH_FOUR_COUNTERS}")
    app.chmod(0o755)
    options = ["--machine", SANDY_BRIDGE, "--ideal-cpi", "1", "--out", tmp_path / "counted"]
    result = results("counters", *options, app)
    assert (result["source"], len(result["groups"])) == ("counted", 5)
    tables = result["kernels"]["point3"]
    assert list(tables["speed"].values()) == pytest.approx([1.05, 13.1, 2.14], rel=0.005)
    assert tables["caches"]["L1 MPKI"] == pytest.approx(61.5)
    assert round(tables["caches"]["memory-adjusted CPI"], 2) == 1.88
    assert round(tables["instruction mix"]["supporting for each floating-point one"], 2) == 1.22
    assert tables["dispatch"]["micro-operations a cycle"] == pytest.approx(2.4)
    assert list(tables["stalls"].values()) == [None, pytest.approx(20), None, None]
    assert tables["caches"]["L1 miss rate, %"] is None  # loads were not counted


def test_a_fused_multiply_add_that_counts_twice_is_not_two_instructions():
    """Of 100 instructions, 60 are FMAs."""
    widths, precisions = ("SCALAR", "128B_PACKED", "256B_PACKED"), ("SINGLE", "DOUBLE")
    events = {f"FP_ARITH_INST_RETIRED:{w}_{p}": 0 for w in widths for p in precisions}
    events |= {"FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE": 120, "PAPI_TOT_INS": 100}
    mix = derive(Counts(quantities(events), 480, None), 0.25)["instruction mix"]
    assert (mix["floating point, min %"], mix["floating point, max %"]) == (60, 100)
    assert mix["floating point, %"] is mix["supporting for each floating-point one"] is None


@pytest.mark.skipif(not which("valgrind"), reason="valgrind is not installed")
@pytest.mark.parametrize("steps_in_a_sweep", [1, 4])
def test_simulation_counts_the_main_loop_alone_on_one_thread(
    steps_in_a_sweep, tmp_path, record, monkeypatch
):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    record["kernels"][0]["bytes"] = "BYTES"
    before, after = json.dumps(record).split('"BYTES"')
    source = UPDATES_AN_ARRAY.replace("BEFORE", before).replace("AFTER", after)
    app = tmp_path / "app"
    build = ["c++", "-std=c++20", "-O1", f"-DBLOCK={steps_in_a_sweep}", "-xc++", "-", "-o", app]
    subprocess.run(build, input=source, text=True, check=True)
    options = ["--simulate", "--steps", "1", "--cache", "1048576", "--out", tmp_path / "100%"]
    result = results("counters", *options, app)
    assert result["source"] == "simulated"
    tables = result["kernels"]["main loop"]
    assert tables["memory traffic"]["simulated bytes"] == pytest.approx(2**24, rel=0.01)
    assert tables["memory traffic"]["declared bytes"] == 2**24
    assert tables["caches"]["L1 miss rate, %"] == pytest.approx(100 / 16, rel=0.01)
    assert tables["speed"]["instructions a cycle"] is None


def test_bad_input_leaves_nothing(tmp_path):
    app, out = BIN / "stencil_idioms", tmp_path / "out"
    deck = ROOT / "inputs/idioms_wave25.yaml"
    assert "no program" in refusal("counters", "--out", out, "stencil_idiots")
    assert "missing.yaml" in refusal("counters", "--out", out, app, "missing.yaml")
    assert "before APP" in refusal("counters", "--out", out, app, deck, "--out", "x")
    assert "not an empty folder" in refusal("counters", "--out", ROOT, app, deck)
    assert not out.exists()
