"""The benchmark of the report."""

import argparse
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import ROOT, TOOL, Layout, in_turn, run_app, settings, spread


def seconds_to_paint(file: Path) -> float:
    """With the browser's own start and end."""
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1200,2000"]
    options += ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
    options += [f"--user-data-dir={file.parent}/profile", f"--screenshot={file}.png"]
    start = time.monotonic()
    subprocess.run(["chromium", *options, file.as_uri()], check=True, capture_output=True)
    return time.monotonic() - start


def page(arguments: argparse.Namespace) -> None:
    """How long Chromium takes to show the report of a traced run on many ranks."""
    with tempfile.TemporaryDirectory() as scratch:
        run, report, blank = (Path(scratch, name) for name in ("run", "report.html", "blank.html"))
        options = ["--trace", *settings({"time.steps": 50})]
        layout = Layout(arguments.ranks, bound=False)
        run_app("iwave_asg", ROOT / "inputs/seam_small.yaml", layout, options, keep_in=run)
        subprocess.run([TOOL, "report", run, "--out", report], check=True)
        blank.write_text("<p>")
        pages = {file.stem: partial(seconds_to_paint, file) for file in (report, blank)}
        print(f"{report.stat().st_size / 1e6:.1f} MB")
        for name, seconds in in_turn(pages, arguments.repeats).items():
            print(f"  {name:<8}{spread(seconds)} s")
