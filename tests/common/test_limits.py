"""Files that ask for more than any machine has are refused, and decks are read however saved."""

import json
import os
import re
import subprocess

import h5py
import pytest
import yaml
from decks import DECKS
from programs import command_line, environment, execute

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 18)
)
EXCESSES = {
    "aliases": (BOMB, "check the aliases"),
    "long aliases": (f"a: &a {'x' * 10**6}\nb: [{'*a, ' * 10**5}]\n", "check the aliases"),
    "a circle": ("a: &a [*a]\n", "check the aliases"),
    "nesting": (f"a: {'[' * 10**5}{']' * 10**5}\n", "nested 32 deep"),
    "size": ("#" * 17 * 10**6, "16 MB"),
    "a stray comma": ("{app: xgc_push},\n", ":1: not valid YAML"),
    "a no-break space": ("# \xa0\na: '\xa0'\napp:\xa0xgc_push\n", ":3: there is a no-break space"),
    "a repeated key": ("app: 1\napp: 2\n", r":2: .*(twice|repeated)"),
}


def refusal(program, *arguments):
    run = execute(program, *arguments)
    assert (run.status, len(run.errors)) == (2, 1), run.stderr[:2000]
    assert len(run.errors[0]) < 500
    return run.errors[0]


@pytest.mark.parametrize("excess", EXCESSES)
@pytest.mark.parametrize("command", [["xgc_push"], ["ridgepoint", "study", "plan"]])
def test_yaml_past_the_limits(command, excess, tmp_path):
    text, cause = EXCESSES[excess]
    (tmp_path / "a.yaml").write_text(text)
    assert re.search(cause, refusal(*command, tmp_path / "a.yaml", "--out", tmp_path / "out"))


@pytest.mark.parametrize("program", [["dg_octree"], ["ridgepoint", "study", "plan"]])
def test_a_file_without_an_end(program):
    assert "16 MB" in refusal(*program, "/dev/zero")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[" * 10**6, "nested"), ('{"format": 1, "format": 1}', "repeated")],
    ids=["nesting", "a repeated key"],
)
def test_json_past_the_limits(text, cause, tmp_path):
    (tmp_path / "machine.json").write_text(text)
    (tmp_path / "a.yaml").write_text(json.dumps(DECKS["dg_octree"]))
    machine = ["--machine", tmp_path / "machine.json"]
    assert cause in refusal("ridgepoint", "ecm", tmp_path / "a.yaml", *machine)
    assert cause in refusal("dg_octree", tmp_path / "a.yaml", "--dry-run", *machine)


@pytest.mark.parametrize("app", ["pvfmm_vlist", "stencil_idioms"])
def test_a_restart_without_checkpoints(app, tmp_path):
    (tmp_path / "a.yaml").write_text(json.dumps(DECKS[app]))
    message = refusal(app, tmp_path / "a.yaml", "--restart", "--out", tmp_path)
    assert f"{app} keeps no checkpoints" in message


def test_too_many_names_in_formulas(tmp_path):
    chain = {f"a{n}": f"a{n + 1}" for n in range(10**5)}
    deck = DECKS["dg_octree"] | {"define": chain, "material": {"density": {"formula": "a0"}}}
    (tmp_path / "a.yaml").write_text(json.dumps(deck))
    assert "1000 names" in refusal("dg_octree", tmp_path / "a.yaml")


@pytest.mark.parametrize(
    ("app", "setting", "shape"),
    [
        ("pvfmm_vlist", "particles", (10**18, 3)),
        ("pvfmm_vlist", "particles", (4 * 10**18, 3)),
        ("iwave_asg", "model.velocity", (10**6,) * 3),
        ("iwave_asg", "model.velocity", (10**9,) * 2),
        ("dg_octree", "material.density", (10**6,) * 3),
        ("pic_deposit", "species.0.density", (10**6,) * 3),
    ],
)
def test_an_hdf5_file_that_claims_1e18_values(app, setting, shape, tmp_path):
    with h5py.File(tmp_path / "huge.h5", "w") as file:
        chunks = tuple(min(extent, 16) for extent in shape)
        file.create_dataset("positions", shape, "f4", chunks=chunks, fillvalue=2000)
        file.attrs["spacing"] = [1.1e-6 if app == "dg_octree" else 3e-4] * 3
    (tmp_path / "a.yaml").write_text(
        json.dumps(DECKS[app] | ({"problem": "custom"} if app == "dg_octree" else {}))
    )
    options = [f"--set={setting}={{file: {tmp_path}/huge.h5}}", "--out", tmp_path / "out"]
    assert "huge.h5" in refusal(app, tmp_path / "a.yaml", *options)


@pytest.mark.parametrize(
    ("app", "setting", "text"),
    [
        ("iwave_asg", "model.velocity={file: %s}", "n1=1e18 in=huge"),
        ("iwave_asg", "model.velocity={file: %s}", "n1=1000000 n2=1000000 n3=1000000 in=huge"),
        ("xgc_push", "mesh={nodes: %s, elements: %s}", "1000000000000000000 2 0 0\n"),
        ("xgc_push", "equilibrium={file: %s}", "EFIT 3 1000000000 1000000000\n"),
    ],
)
def test_a_header_that_claims_1e18_values(app, setting, text, tmp_path):
    (tmp_path / "huge").write_text(text)
    (tmp_path / "a.yaml").write_text(json.dumps(DECKS[app]))
    setting = setting.replace("%s", str(tmp_path / "huge"))
    assert "huge" in refusal(app, tmp_path / "a.yaml", "--set", setting, "--out", tmp_path / "out")


@pytest.mark.parametrize("app", DECKS)
def test_a_deck_as_people_save_it_gives_the_same_result(app, tmp_path):
    clean = yaml.safe_dump(DECKS[app])
    typed = clean.replace("1.0e+24", "1e24").replace("1.0e-09", "1E-9").replace("true", "Yes")
    typed = typed.replace("uniform", "Uniform").replace("periodic", "PERIODIC")
    typed = "# Résumé\n\n" + typed.replace("\n", "  \n\n").replace("\n", "\r\n")
    folder = tmp_path / "Mes données, été"
    folder.mkdir()
    checksums = set()
    for name, data in {
        "a": clean.encode(),
        "b": typed.encode("utf-8-sig"),
        "c": typed.encode("utf-16"),
    }.items():
        (folder / f"{name}.yaml").write_bytes(data)
        run = execute(app, folder / f"{name}.yaml", "--out", folder / name, folder=folder / name)
        assert run.status == 0, run.stderr
        checksums.add(run.record["results"]["checksum"])
    assert len(checksums) == 1


def test_a_file_whose_name_is_in_latin_1(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["density"] = [[[2.0]]]
    (tmp_path / "a.h5").rename(tmp_path / os.fsdecode(b"gro\xdf.h5"))
    deck = DECKS["dg_octree"] | {"problem": "custom", "material": {"density": {"file": "NAME"}}}
    (tmp_path / "a.yaml").write_bytes(yaml.safe_dump(deck).encode().replace(b"NAME", b"gro\xdf.h5"))
    run = execute("dg_octree", tmp_path / "a.yaml", "--quiet", "--out", tmp_path / "run")
    assert run.status == 0, run.stderr


SEAM = {
    "grid": {"points": [700, 500, 400], "spacing": [10, 10, 10]},
    "snapshots": {"interval": 1e9},
}
PATCH = {"from": [0, 0, 10], "to": [200, 180, 10], "count": [10_000, 10_000]}
SOFT = {"mesh": {"forest": "unit", "level": 2, "refine": {"frequency": 1e4}}, "degree": 4}
BALL = {"level": {"formula": "abs(x^2 + y^2 + z^2 - 0.5) < 0.3 ? 17 : 0"}}
FINE = {"mesh": {"forest": "unit", "level": 6}, "degree": 4}
OVERSIZED = {
    "grid": ("iwave_asg", {"grid": {"points": [10**5] * 3, "spacing": [1] * 3}}, "memory"),
    "steps": ("iwave_asg", SEAM | {"time": {"end": 1e9}}, "maximum is"),
    "samples": (
        "iwave_asg",
        SEAM | {"receivers": {"positions": [[9, 9, 9]], "sample_interval": 1e-15}},
        "samples",
    ),
    "traces": (
        "iwave_asg",
        SEAM | {"time": {"end": 1e4}, "receivers": {"patches": [PATCH | {"count": [999, 999]}]}},
        "traces",
    ),
    "receivers": ("iwave_asg", {"receivers": {"patches": 99 * [PATCH]}}, "traces"),
    "wavelength": ("dg_octree", SOFT, "memory"),
    "refinement": ("dg_octree", {"mesh": {"forest": "unit", "refine": BALL}}, "memory"),
    "fractal": (
        "dg_octree",
        {"mesh": {"forest": "unit", "level": 1, "refine": {"fractal": 17}}},
        "memory",
    ),
    "trees": (
        "dg_octree",
        FINE | {"mesh": {"forest": "brick", "trees": [200] * 3, "level": 1}},
        "memory",
    ),
    "dg steps": ("dg_octree", FINE | {"time": {"end": 1e9}}, "too many"),
    "dg traces": (
        "dg_octree",
        FINE | {"time": {"steps": 10**9}, "receivers": {"positions": 999 * [[0.5] * 3]}},
        "receivers",
    ),
    "points": (
        "pvfmm_vlist",
        {"particles": {"distribution": "uniform", "count": 10**12}},
        "memory",
    ),
    "plasma": ("pic_deposit", {"grid": {"cells": [4000] * 3, "size": [2e-4] * 3}}, "too large"),
    "particles": (
        "pic_deposit",
        {
            "grid": {"cells": [200] * 3, "size": [1e-5] * 3},
            "species": [DECKS["pic_deposit"]["species"][0] | {"per_cell": 10**5}],
        },
        "memory",
    ),
    "pic steps": (
        "pic_deposit",
        {"grid": {"cells": [200] * 3, "size": [1e-5] * 3}, "time": {"end": 1}},
        "steps",
    ),
    "electrons": (
        "xgc_push",
        {"mesh": {"cells": 5 * 10**6}, "particles": {"count": 10**12}},
        "memory",
    ),
    "planes": ("xgc_push", {"mesh": {"cells": 10**7}, "planes": 4096}, "memory"),
    "xgc steps": ("xgc_push", {"mesh": {"cells": 5 * 10**6}, "time": {"end": 1e9}}, "steps"),
    "array": ("stencil_idioms", {"grid": {"points": [10**4] * 3}}, "memory"),
}


@pytest.mark.parametrize("case", OVERSIZED)
def test_what_cannot_fit_is_refused_before_the_work(case, tmp_path):
    """The work on any of these would take more than a gigabyte."""
    app, changes, cause = OVERSIZED[case]
    (tmp_path / "a.yaml").write_text(json.dumps(DECKS[app] | changes))
    command = command_line(app, [tmp_path / "a.yaml", "--out", tmp_path / "out"], 1)
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as job:
        message = job.stderr.read()
        _, status, usage = os.wait4(job.pid, 0)
    assert (os.waitstatus_to_exitcode(status), cause in message) == (2, True), message
    assert usage.ru_maxrss < 1e6  # kB


def test_a_dry_run_refuses_a_mesh_that_no_rank_could_count(tmp_path):
    (tmp_path / "a.yaml").write_text(json.dumps(DECKS["dg_octree"] | SOFT))
    assert "cannot fit on 1 rank" in refusal("dg_octree", tmp_path / "a.yaml", "--dry-run")
