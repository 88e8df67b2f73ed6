"""What a study's results depend on: its program, its deck and the files that the deck names."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json, sha256_of, write_whole
from ridgepoint.programs import dry_run
from ridgepoint.studies.definition import Study

CHECKSUMS = "inputs.sha256"


@dataclass(frozen=True)
class Input:
    role: str  # stays the same when the study moves to another folder
    file: Path
    sha256: str


def hashed(role: str, file: Path) -> Input:
    return Input(role, file, sha256_of(file))


def find_inputs(study: Study, program: Path) -> list[Input]:
    """The miniapp lists what it opens, so the samples behind an RSF header count too."""
    point = study.points[0]
    listing = dry_run([str(program), *study.options(point), "--inputs"], point.ranks, study.folder)
    named = [Path(name) for name in listing.split("\0") if name]
    return [
        hashed("the program", program),
        hashed("the deck", study.deck),
        *(
            hashed(f"the file {os.path.relpath(file, study.deck.parent)}", file)
            for file in named
            if file.resolve() not in (study.deck, study.machine)
        ),
    ]


def as_record(study: Study, inputs: list[Input]) -> dict[str, object]:
    """The entries of study.json. Two studies may share a folder if their problems are equal."""
    hashes = sorted([each.role, each.sha256] for each in inputs)
    essence = study.app, study.weak, study.verify, sorted(study.settings.items()), hashes
    return {"problem": hashlib.sha256(json.dumps(essence).encode()).hexdigest(), "inputs": hashes}


def require_same_inputs(out: Path, study: Study, inputs: list[Input]) -> None:
    stored = read_json(out / "study.json")
    if stored["problem"].text() == as_record(study, inputs)["problem"]:
        return
    if not stored["inputs"]:
        raise InputError(
            f"{out} already holds results of an earlier release, whose program differs from this "
            "one; choose another --out"
        )
    known = [item.value for item in stored["inputs"].items()]
    changed = [each.role for each in inputs if [each.role, each.sha256] not in known]
    raise InputError(
        f"{out} already holds results of another deck, program or settings: "
        f"{changed[0] if changed else 'a setting'} has changed; choose another --out"
    )


def keep_inputs(out: Path, study: Study, inputs: list[Input]) -> None:
    """Each job checks the files against this list, which is in the form that sha256sum reads."""
    write_whole(out / "deck.yaml", study.deck.read_bytes())
    lines = []
    for each in inputs:
        name = os.fsencode(each.file).replace(b"\\", b"\\\\").replace(b"\n", b"\\n")
        lines.append(b"\\" * (b"\\" in name) + each.sha256.encode() + b"  " + name + b"\n")
    write_whole(out / CHECKSUMS, b"".join(lines))
