"""What the tests on pretend hosts need."""

import subprocess
from functools import cache

import pytest
from programs import LAUNCHER, ROOT, environment
from ridgepoint.launcher import OPEN_MPI, family_of


@cache
def has_hosts():
    trial = subprocess.run([ROOT / "scripts/hosts", "--delay=1", "true"], capture_output=True)
    return trial.returncode == 0 and family_of(LAUNCHER.words[0]) is OPEN_MPI


def require_hosts():
    if not has_hosts():
        pytest.skip("scripts/hosts needs root, iproute2 and Open MPI")


def between_hosts():
    """The environment, without what keeps MPI to one node."""
    shared = ("OMPI_MCA_btl", "OMPI_MCA_pml", "OMPI_MCA_plm", "OMPI_MCA_ess")
    return {k: v for k, v in environment().items() if not k.startswith(shared)}
