"""The benchmarks of the tools for users' own programs."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import ROOT, TOOL, in_turn, ratio


def polybench(arguments: argparse.Namespace) -> None:
    """The idioms of PolyBench's innermost loops, against model-labelled ones."""
    import yaml  # which the other benchmarks' Python need not have

    folder: Path | None = arguments.sources
    if not folder or not (folder / "utilities/polybench.h").is_file():
        sys.exit("give --sources, the folder of PolyBench/C 4.2.1")
    labels = yaml.safe_load((ROOT / "benchmarks/decks/polybench_labels.yaml").read_text())
    expected = {
        (name, line): set(idioms.split()) - {"none"}
        for name, groups in labels.items()
        for idioms, lines in groups.items()
        for line in lines
    }
    files = [next(folder.rglob(f"{name}.c")) for name in labels]
    output = subprocess.check_output([TOOL, "idioms", "--json", "-I", folder / "utilities", *files])
    found = {
        (Path(loop["file"]).stem, loop["line"]): set(loop["idioms"])
        for loop in json.loads(output)["loops"]
    }
    wrong = sorted(place for place in expected | found if expected.get(place) != found.get(place))
    for place in wrong:
        print(*place, "is labelled", expected.get(place), "and classified", found.get(place))
    for kind, places in {
        "loops": set(expected),
        "loops that do not print": {place for place, idioms in expected.items() if idioms},
        "loops that are no streams either": {p for p, i in expected.items() if i - {"stream"}},
    }.items():
        print(f"{len(places - set(wrong))} of the {len(places)} {kind} are right")


def profiler(arguments: argparse.Namespace) -> None:
    """The profile's shares against those that a program times itself, and the cost of sampling."""
    with tempfile.TemporaryDirectory() as scratch:
        program, out = Path(scratch, "shares"), Path(scratch, "profile")
        source = ROOT / "tests/tools/sources/shares.c"
        subprocess.run(["cc", "-O2", "-g", "-fopenmp", source, "-o", program], check=True)
        misses = []

        def seconds(*wrapper: str | Path) -> tuple[float, float]:
            """Of the program's work, and of the whole command."""
            start = time.monotonic()
            output = subprocess.check_output(
                [*wrapper, program, "serial", "20"], stderr=subprocess.DEVNULL
            )
            whole, own = time.monotonic() - start, json.loads(output)
            for row in (
                json.loads((out / "profile.json").read_text())["functions"] if wrapper else ()
            ):
                misses.append(abs(row["share"] - own.get(row["name"], 0) / sum(own.values())))
            return sum(own.values()), whole

        sampled = partial(seconds, TOOL, "profile", "--overwrite", "--out", out, "--")
        times = in_turn({"plain": partial(seconds), "sampled": sampled}, arguments.repeats)
    print(f"the largest error of a share is {100 * max(misses):.2f} points")
    for part, name in enumerate(("the program", "the whole command, with its analysis")):
        plain, slowed = ([each[part] for each in times[key]] for key in ("plain", "sampled"))
        print(f"{name}: {ratio(slowed, plain, 3)} times as long")
