"""Study files, and what a study leaves."""

import csv
import json

from programs import small_deck
from tool import write


def write_study(folder, deck=None, **keys):
    folder.mkdir(exist_ok=True)
    write(folder / "deck.yaml", deck or small_deck())
    return write(
        folder / "study.yaml", {"app": "iwave_asg", "deck": "deck.yaml", "ranks": 1} | keys
    )


def collected(out):
    with (out / "results.csv").open() as file:
        return list(csv.DictReader(file))


def record_of(out, point):
    return json.loads((out / "points" / point / "run/run.json").read_text())
