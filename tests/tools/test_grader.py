"""The grader fails wrong kernels, and says why."""

import re

import pytest
from kernels import altered, check, exercise, started
from programs import ROOT, SERIAL, long_case, long_unless
from tool import SANDY_BRIDGE

# Where each starter's work begins.
BODY = {
    "jacobi": "  for (int step = 0;",
    "seismic": "  const Index3 strides",
    "halo": "  if (rank.updates_velocity)",
    "vlist": "  for (Index group = 0;",
    "derivative": "  const int n =",
    "deposit": "  const Index count =",
    "push": "  for (Particle& particle",
}
NAMESPACE = "namespace ridgepoint"


def first(name, code):
    return BODY[name], code + BODY[name]


def including(*headers):
    return NAMESPACE, "".join(f"#include {header}\n" for header in headers) + NAMESPACE


def failed(run):
    assert run.status == 3, run.stdout + run.stderr
    assert run.stdout.startswith("FAILED")
    return run.stdout


@pytest.mark.parametrize("name", BODY)
def test_an_empty_kernel(name, tmp_path):
    assert "changed nothing" in failed(check(altered(name, tmp_path, *first(name, "return;"))))


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (
            "jacobi",
            "i < nx",
            "i < (step + 1 < steps ? nx : nx - 1)",
            r"skipped\n.*\(i = \d+, j = 0",
        ),
        ("jacobi", "j = 0", "j = 1", r"first at .\(i = 0, j = 0\)"),
        ("seismic", "i < box.hi[0]", "i < box.hi[0] / 16 * 16", r"skipped\n.*\(i = 80, j = 0"),
        ("seismic", "i < box.hi[0]", "i <= box.hi[0]", "writes where it should not"),
        ("halo", "update(rank.own)", "update(rank.own.clipped(1, 1, 9999))", r"skipped\n.*0, 0, 0"),
        ("vlist", "t < 8", "t < 7", r"skipped\n.*t = 7"),
        long_case("derivative", "i < n", "i < n - 1", "skipped"),
        long_case("deposit", "ssize(task.particles)", "ssize(task.particles) - 1", "remainders"),
        ("push", "particle : particles", "particle : particles.subspan(1)", r"skipped\n.*ticle 0"),
        long_case("push", "== no_triangle", "== -2", "meets the wall"),
    ],
)
def test_a_skipped_remainder_or_boundary(name, old, new, said, tmp_path):
    assert re.search(said, failed(check(altered(name, tmp_path, old, new))))


def test_strips_that_stop_short_of_their_own_lean(tmp_path):
    solution = (ROOT / "exercises/jacobi/solution.cpp").read_text()
    wrong = solution.replace("nx + steps * Pack::lanes", "nx + 3").replace("= 1024;", "= 1800;")
    wrong = wrong.replace("left - step * Pack::lanes", "left - step")
    (started("jacobi", tmp_path) / "kernel.cpp").write_text(wrong)
    assert re.search(r"nx = 179\d", failed(check(tmp_path, "--seed", 2)))


@pytest.mark.parametrize("n", long_unless([5], [5, 10, 13]))
def test_a_degree_that_is_left_out(n, tmp_path):
    folder = altered("derivative", tmp_path, *first("derivative", f"if (matrix.n == {n}) return;"))
    assert f"with n = {n}" in failed(check(folder))


TEN_BITS = (
    "  int e = 0; sum = std::frexp(sum, &e); return std::ldexp(std::round(sum * 1024), e - 10);"
)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("jacobi", ("= ((here", "= (float)((here")),
        long_case("seismic", (*including("<cmath>"), "  return sum;", TEN_BITS)),
        ("halo", ("    rank.send", "for (float& x : outgoing) x *= 1.0001F;\n rank.send")),
        long_case("vlist", ("complex<double>", "complex<float>")),
        long_case("derivative", ("double sum", "float sum")),
        long_case("deposit", ("const double gamma", "const float gamma")),
        long_case("push", ("stage_weights[stage] * dt", "float(stage_weights[stage] * dt)")),
    ],
)
def test_lower_precision(name, changes, tmp_path):
    assert "lower precision" in failed(check(altered(name, tmp_path, *changes)))


STORED = """static std::vector<double> kept;
  if (!kept.empty()) { std::copy(kept.begin(), kept.end(), task.flows); return; }
"""


def test_an_earlier_answer(tmp_path):
    keep = "  });\n  kept.assign(task.flows, task.flows + task.nodes * node_width);\n}"
    changes = (*including("<vector>"), *first("deposit", STORED), "  });\n}", keep)
    assert "an earlier call" in failed(check(altered("deposit", tmp_path, *changes)))


def test_a_kernel_that_is_wrong_only_when_it_is_timed(tmp_path):
    lazy = first("derivative", "static thread_local long calls = 0; if (++calls > 100000) return;")
    folder = altered("derivative", tmp_path, *lazy)
    run = exercise("grade", folder, "--machine", SANDY_BRIDGE, "--timeout", 120)
    assert "--variant=exercise " in failed(run)
    assert not (folder / "grades").exists()


SHARED_ROW = """static std::vector<double> row(100000);
      for (Index i = 0; i < nx; ++i) row[i] = below[i] + above[i];
      for (Index i = 0;"""


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        (
            "jacobi",
            (
                *including("<vector>"),
                "(below[i] + above[i])",
                "row[i]",
                "for (Index i = 0;",
                SHARED_ROW,
            ),
        ),
        ("deposit", ("std::atomic_ref(task.flows[at * node_width + a])", "task.flows[at * 4 + a]")),
        (
            "derivative",
            ("double sum = 0;", "static volatile double sum; sum = 0;", "sum +=", "sum = sum +"),
        ),
        ("halo", ("    rank.wait();\n", "", "incoming);\n  }", "incoming);\n rank.wait();\n  }")),
        ("halo", ("    rank.wait();", "outgoing[0] = 0; rank.wait();")),
    ],
)
def test_a_race(name, changes, tmp_path):
    run = check(altered(name, tmp_path, *changes))
    if SERIAL and name != "halo":
        assert run.status == 0
        assert "could not show a race" in run.stderr
    else:
        assert "a race" in failed(run).splitlines()[0]


def test_a_nan(tmp_path):
    nan = 'double sum = pencil == 1 && i == 2 && lane == 1 ? __builtin_nan("") : 0;'
    message = failed(check(altered("derivative", tmp_path, "double sum = 0;", nan)))
    assert re.search(r"a NaN.*\n  first at slopes.node\(pencil 1 of \d+, i = 2\)\[1\]", message)


@pytest.mark.parametrize("name", ["jacobi", "halo"])
def test_a_crash(name, tmp_path):
    folder = altered(name, tmp_path, *first(name, "*(volatile int*)8 = 1;\n"))
    line = (folder / "kernel.cpp").read_text().split("volatile")[0].count("\n") + 1
    assert re.search(
        rf"a crash \(a bad address.*\n  near kernel.cpp:{line}\n", failed(check(folder))
    )


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("jacobi", (*including("<cstdio>"), *first("jacobi", 'for (;;) std::puts("more");'))),
        ("halo", ("    rank.send(face, outgoing);\n", "")),
    ],
)
def test_an_endless_run(name, changes, tmp_path):
    message = failed(check(altered(name, tmp_path, *changes), "--timeout", 3))
    assert "has not ended in 3 s: an endless loop" in message


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (("0.25;", "quarter;"), r"does not compile(?s:.*)kernel.cpp:15:.*quarter"),
        (("int steps", "long steps"), r"relax.* is not defined"),
        ((*including("<cstdlib>"), *first("jacobi", "std::_Exit(0);")), "ended before"),
        (including('"miniapps/stencil_idioms/kernels/plain.hpp"'), "plain.hpp is off limits"),
    ],
)
def test_a_kernel_that_does_not_build_or_does_not_return(changes, said, tmp_path):
    assert re.search(said, failed(check(altered("jacobi", tmp_path, *changes))))
