"""The command `export`: the region tree as Caliper's json-split, which Hatchet reads."""

import argparse
import json
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import write_whole
from ridgepoint.reports.run_record import read_only_run

COLUMNS = ["time", "time (slowest rank, inc)", "busy time", "calls", "flops (inc)", "bytes (inc)"]


def export(arguments: argparse.Namespace) -> Path:
    run = read_only_run(arguments.run)
    out: Path = arguments.out or run.folder / "regions.json"
    if out.exists() and out.samefile(run.record.file):
        raise InputError("--out would overwrite the run's own run.json; choose another file")
    numbers = {region.path: number for number, region in enumerate(run.regions)}
    nodes = [
        {"label": region.path.rpartition("/")[2], "column": "path"}
        | ({"parent": numbers[region.parent]} if region.parent in numbers else {})
        for region in run.regions
    ]
    data = [
        [r.own, r.seconds, r.busy, r.calls, r.item["flops"].number(0), r.item["bytes"].number(0), n]
        for n, r in enumerate(run.regions)
    ]
    tree = {
        "data": data,
        "columns": [*COLUMNS, "path"],
        "column_metadata": [*[{"is_value": True}] * len(COLUMNS), {"is_value": False}],
        "nodes": nodes,
    }
    write_whole(out, json.dumps(tree, indent=1).encode())
    return out
