"""Runs the ridgepoint tool, and makes machine files for it."""

import json

from programs import ROOT, execute

SANDY_BRIDGE = ROOT / "inputs/machines/sandy_bridge.json"


def results(*arguments):
    run = execute("ridgepoint", arguments[0], "--json", *arguments[1:])
    assert run.status == 0, run.stderr
    return json.loads(run.stdout)


def refusal(*arguments):
    run = execute("ridgepoint", *arguments)
    assert (run.status, run.stdout, len(run.errors)) == (2, "", 1), run.stderr
    assert "Traceback" not in run.stderr
    return run.errors[0]


def write(file, content):
    file.write_text(json.dumps(content))
    return file


def sandy_bridge():
    return json.loads(SANDY_BRIDGE.read_text())
