"""The installed FMM library, from programs in C, C++ and Python outside the checkout."""

import re
import shutil
import sys

import pytest
from installed import call, same_toolchain
from programs import BIN, LAUNCHER, ROOT


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    call("cmake", "--install", BIN.parent, "--prefix", folder / "first", cwd=folder)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def built(prefix):
    examples = prefix / "share/ridgepoint/examples"
    options = [*same_toolchain(), f"-DRidgepoint_ROOT={prefix}", f"-DEXAMPLES={examples}"]
    call("cmake", "-S", ROOT / "tests/library", "-B", "built", *options, cwd=prefix.parent)
    call("cmake", "--build", "built", cwd=prefix.parent)
    return prefix.parent / "built"


def on_ranks(ranks, program, folder):
    return call(
        *LAUNCHER.start(ranks),
        program,
        cwd=folder,
        OMP_NUM_THREADS="1",
        KOKKOS_DISABLE_WARNINGS="1",
    )


def test_a_caller_with_its_own_mpi_and_kokkos(built, tmp_path):
    assert "wrong" not in on_ranks(5, built / "caller", tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_example_in_cpp(built, tmp_path):
    found = float(on_ranks(3, built / "examples/madelung", tmp_path))
    assert found == pytest.approx(1.747564594633182, abs=1e-8)


def test_the_example_in_c_with_cmake_and_with_pkg_config(prefix, built, tmp_path):
    (folder,) = prefix.rglob("pkgconfig")
    query = ["pkg-config", "--cflags", "--libs", "ridgepoint-fmm"]
    flags = call(*query, cwd=tmp_path, PKG_CONFIG_PATH=str(folder)).split()
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    call(
        "mpicc", *strict, prefix / "share/ridgepoint/examples/nbody.c", *flags, "-lm", cwd=tmp_path
    )
    for ranks, program in (1, built / "examples/nbody"), (2, tmp_path / "a.out"):
        lines = re.findall(r"kinetic energy (.*), total (.*)", on_ranks(ranks, program, tmp_path))
        kinetic, total = ([float(x) for x in column] for column in zip(*lines, strict=True))
        # A uniform ball has the energy -3/5, and each star starts with the acceleration -x.
        assert total == pytest.approx([-3 / 5] * 6, rel=2e-3)
        assert kinetic[-1] == pytest.approx(0.3 * 0.05**2, rel=0.03)
        assert abs(total[-1] - total[0]) < kinetic[-1] / 100


def test_the_example_in_python_from_a_wheel(tmp_path):
    shutil.copytree(ROOT / "tools/ridgepoint", tmp_path / "source")
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    call(*pip, "wheel", *offline, tmp_path / "source", cwd=tmp_path)
    (wheel,) = tmp_path.glob("ridgepoint-*-cp3*.whl")
    call(*pip, "install", *offline, "--target", "site", wheel, cwd=tmp_path)
    example = ROOT / "examples/capacitance.py"
    line = call(sys.executable, example, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site"))
    print(line)
    assert float(re.search(r": ([\d.]+)", line)[1]) == pytest.approx(16.527174, rel=1e-6)
