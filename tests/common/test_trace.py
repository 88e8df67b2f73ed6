import json
from collections import Counter

import pytest
from programs import small_deck


def read_trace(run):
    trace = json.loads((run.folder / "trace.json").read_text())
    return trace["otherData"], trace["traceEvents"]


def slices(events, rank):
    """Each as its start and end in ns, and its path."""
    mine = (e for e in events if e["ph"] == "X" and e["pid"] == rank + 1)
    return [(round(1e3 * e["ts"]), round(1e3 * (e["ts"] + e["dur"])), e["cat"]) for e in mine]


def assert_nested(found):
    stack = []
    for begin, end, path in found:
        while stack and stack[-1][0] <= begin:
            stack.pop()
        assert not stack or (end <= stack[-1][0] and path.startswith(stack[-1][1] + "/"))
        stack.append((end, path))


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_trace_is_nested_and_adds_up_to_the_regions(iwave, ranks):
    run = iwave(small_deck(), "--trace", ranks=ranks)
    about, events = read_trace(run)
    assert about == {"format": 1, "ranks": ranks, "dropped_events": 0}
    by_rank = [slices(events, rank) for rank in range(ranks)]
    for found in by_rank:
        assert_nested(found)
    for region in run.record["regions"]:
        own = [[end - begin for begin, end, p in found if p == region["path"]] for found in by_rank]
        assert max(map(len, own)) == region["calls"]
        assert 1e-9 * max(map(sum, own)) == pytest.approx(region["seconds"]["max"], abs=1e-7)
    marks = Counter((e["pid"], e["id2"]["local"]) for e in events if e["ph"] in "be")
    assert set(marks.values()) == ({2} if ranks > 1 else set())


def test_a_long_trace_keeps_its_start_and_its_end(idioms):
    deck = {"kernel": "stream", "grid": {"points": [8, 1, 1]}, "time": {"steps": 60_000}}
    run = idioms(deck, "--trace")
    about, events = read_trace(run)
    found = slices(events, 0)
    assert len(found) == 50_000
    assert len(found) + about["dropped_events"] == sum(r["calls"] for r in run.record["regions"])
    assert {"setup", "check"} <= {path for _, _, path in found}
    assert_nested(found)


def test_overwriting_removes_an_old_trace(iwave):
    run = iwave(small_deck(), "--trace")
    iwave(small_deck(), "--overwrite", out=run.folder)
    assert not (run.folder / "trace.json").exists()
