"""Particle files as people save them, and bad input."""

import re

import numpy as np
import pytest
from direct_sums import result, save
from programs import ROOT

ROWS = [[0.5, -1.25, 3, 1], [1e3, 2, -0.125, -0.5], [4, 5, 6, 0.25]]
ATOM = "ATOM      1  N   ASY     1      46.331  15.935  -4.837 -0.470 1.850\n"
PROPERTIES = "Properties=species:S:1:initial_charges:R:1:pos:R:3:fixed:L:1"


def text(pattern, header=""):
    return header + "".join(pattern.format(*row, n=n) + "\n" for n, row in enumerate(ROWS))


def read(fmm, file, ranks=1, **keys):
    run = fmm({"particles": {"file": str(file), **keys}, "order": 4}, ranks=ranks)
    return np.c_[result(run, "positions"), result(run, "charges")]


@pytest.mark.parametrize(
    ("contents", "keys"),
    [
        (text("{} {} {} {}"), {}),
        (text("  {}\t{}\t{}\t{}  # a remark", "3\n# from a script\n\n").rstrip(), {}),
        (text("{n},{3},{2},{1},{0},Na", ",Charge (e),z [nm],Y [nm],x [nm],element\n"), {}),
        (text("{};{};{};{}", "Run 7\npos_x;pos_y;pos_z;q\n").replace(".", ","), {}),
        (text("{} {} {} 9 {}", "# x y z mass q\n"), {}),
        (text("{} {} {} {}", "# my test charge set\n"), {}),
        (text("{3} {0} {1} {2}", "# q px py pz\n"), {}),
        (text("{3} {0} {1} {2}", "# columns: q x y z\n\n"), {}),
        (text("{3},{0},{1},{2}", "m,x,y,z\nkg,nm,nm,nm\n"), {}),
        (text("{n} {} {} {} {}"), {"columns": [2, 3, 4, 5]}),
        (text("{3}|{0}|{1}|{2}", "w|a|b|c\n"), {"columns": ["a", "B", "c", "w"]}),
        (
            text("ATOM {n} C ALA A 7 {:.3f} {:.3f} {:.3f} {} 1.5 C", "REMARK 1 PQR 2 3\n")
            + "END\n",
            {},
        ),
        (text("Na {} {} {} {}", "3\n1 2 3 4 are no atom\n") + "\n", {}),
        (text("Cl\t{}\t{}\t{}\t7\t{}", " 3\n\n"), {"columns": [2, 3, 4, 6]}),
        (text("Na {} {} {} {}", "3 atoms\nmaterial properties = unknown\n"), {}),
        (text("O {3} {0} {1} {2} T", f'3\npbc="F F F" {PROPERTIES}\n'), {}),
        (text("Na {3} {0} {1} {2}", "3\nelement q x y z\n"), {}),
        (text("HETATM1000{n}  O   HOH A1001    {:8.3f}{:8.3f}{:8.3f} {:7.4f} 1.5000"), {}),
    ],
)
def test_text_forms(fmm, tmp_path, contents, keys):
    (tmp_path / "in.txt").write_text(contents)
    assert read(fmm, tmp_path / "in.txt", **keys).tolist() == ROWS


def test_pqr_coordinates_that_run_together(fmm, tmp_path):
    (tmp_path / "in.pqr").write_text(
        "ATOM      1  N   ASY     1    -146.331-215.9351004.837 -0.4700 1.8500\n"
    )
    assert read(fmm, tmp_path / "in.pqr").tolist() == [[-146.331, -215.935, 1004.837, -0.47]]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_long_table_is_shared_out(fmm, fmm_refused, tmp_path, encoding, end):
    rows = np.random.default_rng(1).random((30_000, 4))
    lines = ["x,y,z,q", *(",".join(map(repr, row)) for row in rows.tolist())]
    file = tmp_path / "long.csv"
    file.write_bytes(end.join(lines).encode(encoding))
    assert np.array_equal(read(fmm, file, ranks=3), rows)
    lines[20_000], lines[29_000] = "1,2,3", "1,2,nan,4"
    file.write_bytes(end.join(lines).encode(encoding))
    assert "long.csv:20001:" in fmm_refused({"particles": {"file": str(file)}}, ranks=3)


def test_hdf5_with_other_names_and_types(fmm, tmp_path):
    rows = np.array(ROWS, dtype="f4")
    save(tmp_path / "in.h5", **{"gas/xyz": rows[:, :3], "gas/m": rows[:, 3:]})
    assert read(fmm, tmp_path / "in.h5", ranks=4, datasets=["gas/xyz", "/gas/m"]).tolist() == ROWS


@pytest.mark.parametrize(("kind", "order"), [("<f8", "C"), (">f4", "F"), ("<i2", "F")])
def test_numpy_arrays(fmm, tmp_path, kind, order):
    rows = np.array(8 * np.array(ROWS), dtype=kind, order=order)
    np.save(tmp_path / "in.npy", rows)
    assert read(fmm, tmp_path / "in.npy", ranks=2).tolist() == rows.tolist()
    assert read(fmm, tmp_path / "in.npy", columns=[4, 3, 2, 1]).tolist() == rows[:, ::-1].tolist()


def test_bad_numpy_arrays(fmm_refused, tmp_path):
    def message(array, cut=None, write=np.save):
        with (tmp_path / "in.npy").open("wb") as file:
            write(file, array)
            file.truncate(cut)
        return fmm_refused({"particles": {"file": "in.npy"}}, ranks=2)

    assert "transposed" in message(np.ones((4, 9)))
    assert "two axes" in message(np.ones(4))
    assert "real numbers" in message(np.ones((9, 4), dtype=complex))
    assert "nan at [1, 2]" in message(np.array([[1, 2, 3, 4], [1, 2, np.nan, 4]]))
    assert "ends before" in message(np.ones((9, 4)), cut=200)
    assert "damaged" in message(np.ones((9, 4)), cut=20)
    assert "zip archive" in message(np.ones((9, 4)), write=np.savez)


def test_files_of_sources_serve_as_targets(fmm, fmm_refused, tmp_path):
    def deck(name):
        return {"particles": {"distribution": "uniform", "count": 9}, "targets": {"file": name}}

    np.save(tmp_path / "in.npy", ROWS)
    (tmp_path / "in.xyzq").write_text(text("{} {} {} {}"))
    (tmp_path / "in.xyz").write_text(text("8 {} {} {}", "3\nby atomic numbers\n"))
    for name in ("in.npy", "in.xyzq", "in.xyz"):
        assert result(fmm(deck(name)), "targets").tolist() == [row[:3] for row in ROWS]
    (tmp_path / "numbered.txt").write_text(text("10{n} {} {} {}"))
    assert "may number the rows" in fmm_refused(deck("numbered.txt"))


def test_a_molecule_in_chemists_units(fmm, tmp_path):
    """Coulomb's constant is 14.399645 eV A, or 332.06371 kcal A / mol."""
    ions = [(0, 1), (2, -0.5)]
    atoms = (f"ATOM 1 NA ION 1 {x:.3f} 0.000 0.000 {q} 1.0\n" for x, q in ions)
    (tmp_path / "in.pqr").write_text("".join(atoms))
    run = fmm({"particles": {"file": "in.pqr"}, "gradient": True})
    assert run.record["results"]["energy_kcal_per_mol"] == pytest.approx(-332.06371 / 4)
    assert run.record["results"]["energy_kj_per_mol"] == pytest.approx(-1389.35458 / 4)
    assert "kcal/mol" in run.stdout
    assert result(run, "potential_volts") == pytest.approx([-14.399645 / 4, 14.399645 / 2])
    assert result(run, "potential_kcal_per_mol_e")[1] == pytest.approx(332.06371 / 2)
    attraction = np.array([[1, 0, 0], [-1, 0, 0]]) * 332.06371 / 8
    assert result(run, "force_kcal_per_mol_angstrom") == pytest.approx(attraction)


def test_results_are_input(fmm):
    first = fmm({"particles": {"distribution": "sphere", "count": 900}, "kernel": "stokes"})
    again = fmm({"particles": {"file": str(first.folder / "potential.h5")}, "kernel": "stokes"})
    assert again.record["results"]["checksum"] == first.record["results"]["checksum"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "in.txt:1: the file is empty"),
        ("x y z q\n", "in.txt' holds no table"),
        ("1 2 3 4\n\n1 2 nan 4\n", "in.txt:3: .*column 3.*'nan'"),
        ("inf 2 3 4\n1 2 3 4\n", "in.txt:1: .*column 1.*'inf'"),
        ("1 2 3 4\n1 2 3\n", "in.txt:2: .*3 cells, but line 1 has 4"),
        ("n,x,y,z,q\nA,1,2,3,4\nB,2,3,4,5\nTotal,3,5,7,9\n", "in.txt:4: .*a total"),
        ("# mass pos\n4 1 2 3\n", "another order"),
        ("x,y,z,q_err\n1,2,3,4\n", "no column 'q'"),
        ("# q a b c\n4 1 2 3\n", "no column 'x'"),
        ("# m x y z (solar units)\n4 1 2 3\n", "another order"),
        ("1 2 3\n1 2 3 4\n1 2 3 4\n", "in.txt:1: .*3 cells, but line 2 has 4"),
        ("1 2 3\n4 5 6\n", "in.txt:1: .*3 numbers.*4 are needed"),
        ("1,2,3,4\n#N/A,2,3,4\n", "in.txt:2: '#N/A"),
        ("nan nan nan nan\n1 2 3 4\n", "in.txt:1: .*'nan'"),
        ("x,y,z,q\nm,m,km,C\n1,2,3,4\n", "one unit"),
        (ATOM[:54] + "  1.00  9.67           N\n", "in.txt:1: this is PDB"),
        ("1 2 3 4 5\n", "in.txt:1: .*'columns'"),
        ("x,y,z,w\n1,2,3,4\n", "no column 'q'.*'columns'"),
        ("x (m),y (m),z (km),q\n1,2,3,4\n", "one unit"),
        (ATOM + ATOM[:-7] + "\n", "in.txt:2: expected x, y, z, charge and radius"),
        (ATOM + ATOM.replace("-0.470", "NaN"), "in.txt:2: .*'NaN'"),
        ("2\n\nH 0 0 0\nH 0 0 1\n", "in.txt:3: .*3 numbers after the element.*x y z q"),
        ("2\nCO\n6 0 0 0\n8 0 0 1.1\n", "atomic numbers.*'columns'"),
        ("3\n\nH 0 0 0 1\nH 0 0 1 1\n", "after 2 of its 3 atoms"),
        ("1\n\nH 0 0 0 1\n1\n\nH 0 0 1 1\n", "in.txt:4: .*one frame"),
        ("2\n\nH 0 0 0 1\nH 0 0 nan 1\n", "in.txt:4: .*'nan'"),
        ("1\nProperties=species:S:1:pos:R:3\nH 0 0 0\n", "in.txt:2: .*no 'charge'"),
        (f"MODEL 1\n{ATOM}MODEL 2\n{ATOM}", "in.txt:3: .*several models"),
    ],
)
def test_bad_text(fmm_refused, tmp_path, contents, message):
    (tmp_path / "in.txt").write_text(contents)
    assert re.search(message, fmm_refused({"particles": {"file": "in.txt"}}, ranks=2))


def test_bad_hdf5(fmm_refused, tmp_path):
    def message(**datasets):
        return fmm_refused({"particles": save(tmp_path / "in.h5", **datasets)}, ranks=2)

    points = np.ones((5, 3))
    assert "nan in row 4" in message(positions=points, charges=[1, 1, 1, 1, np.nan])
    assert "[4], but [5]" in message(positions=points, charges=np.ones(4))
    assert "[3, 5], but [N, 3]" in message(positions=points.T, charges=np.ones(5))
    assert "did you mean '/charge'" in message(positions=points, charge=np.ones(5))
    assert "no particles" in message(positions=np.ones((0, 3)), charges=np.ones(0))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"order": 17}, "order: .*4 to 16"),
        ({"accuracy": 1e-15}, "out of reach"),
        ({"kernel": "stokes", "gradient": True}, "gradient: only the laplace"),
        ({"tree": {"depth": 3}}, "mode: vlist"),
        ({"particles": {"distribution": "uniform", "count": 10**13}}, "particles.count: .*memory"),
        ({"particles": {"file": "missing.csv"}}, "No such file"),
    ],
)
def test_bad_decks(fmm_refused, changes, message):
    deck = {"particles": {"distribution": "uniform", "count": 100}, **changes}
    assert re.search(message, fmm_refused(deck))


@pytest.mark.parametrize("deck", sorted(ROOT.glob("inputs/fmm*.yaml")), ids=lambda deck: deck.stem)
def test_shipped_decks_are_valid(fmm, deck):
    run = fmm(deck, "--dry-run", "--ranks", 100_000)
    assert "100000 ranks" in run.stdout
    assert not run.folder.exists()
