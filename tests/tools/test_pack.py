"""The pack verifies a build by itself, and notices a wrong answer."""

import subprocess

import pytest
from programs import BIN, LAUNCHER, ROOT, environment
from ridgepoint.launcher import OPEN_MPI, family_of


@pytest.mark.long
def test_the_pack_verifies_every_miniapp_in_an_empty_environment(tmp_path):
    if family_of(LAUNCHER.words[0]) is not OPEN_MPI:
        pytest.skip("the pack has been tried only with Open MPI")
    command = [ROOT / "scripts/pack", BIN.parent, BIN.parent]
    subprocess.run(command, env=environment(), check=True)
    archive = BIN.parent / "ridgepoint-pack.tar.xz"
    assert archive.stat().st_size < 60e6
    subprocess.run(["tar", "-xf", archive], cwd=tmp_path, check=True)
    pack = tmp_path / "ridgepoint-pack"

    def verify(folder):
        return subprocess.run(
            [pack / "verify", "--small", tmp_path / folder],
            env={"PATH": "/usr/bin:/bin"},
            capture_output=True,
            text=True,
        )

    assert verify("right").stdout.count(" passed  ") == 6
    deck = pack / "small/dg_octree.yaml"
    deck.write_text(deck.read_text().replace("steps: 20", "steps: 21"))
    wrong = verify("wrong")
    assert (wrong.returncode, wrong.stdout.count(" passed  ")) == (3, 5)
    assert "but should be" in wrong.stdout
