"""Runs the suite, and changes its results as a careless or a careful forger would."""

import hashlib
import json

from programs import execute


def suite(*arguments, status=0):
    run = execute("ridgepoint", "suite", *arguments)
    assert run.status == status, run.stdout + run.stderr
    assert "Traceback" not in run.stderr
    return run


def result_of(folder):
    return json.loads((folder / "suite.json").read_text())


def case_of(folder, name):
    return next(case for case in result_of(folder)["cases"] if case["name"] == name)


def edit(file, change):
    content = json.loads(file.read_text())
    change(content)
    file.write_text(json.dumps(content, indent=1))


def reseal(folder):
    for seal in folder.glob("cases/*/*.sha256"):
        names = [line.partition("  ")[2] for line in seal.read_text().splitlines()]
        hashes = (hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names)
        seal.write_text("".join(map("{}  {}\n".format, hashes, names)))


def edit_runs(folder, case, change):
    """With new hashes, so that only the figures themselves can give it away."""
    for file in folder.glob(f"cases/{case}/run_*/run.json"):
        edit(file, change)
    reseal(folder)


def scale_times(factor):
    """A change for edit_runs, after which all of a record's times agree again."""

    def scaled(value):
        return (
            {k: v * factor for k, v in value.items()} if isinstance(value, dict) else value * factor
        )

    def change(record):
        for part in (record["results"], *record["regions"], *record["kernels"]):
            part.update({k: scaled(v) for k, v in part.items() if k.endswith("seconds")})
        record["fom"]["value"] /= factor

    return change
