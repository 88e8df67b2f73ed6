"""Gives the papers' two stencils to `ridgepoint ecm` and to kerncraft, on grids of many sizes, and
compares the cache lines that come in and go out at each level."""

import json
import sys
import tempfile
from pathlib import Path

from kerncraft.cacheprediction import LayerConditionPredictor
from kerncraft.kernel import KernelCode
from kerncraft.machinemodel import MachineModel
from modelling import INPUTS, tool

SANDY_BRIDGE = INPUTS / "machines/sandy_bridge.json"
JACOBI = "b[j][i] = (a[j][i-1] + a[j][i+1] + a[j-1][i] + a[j+1][i]) * s"
NEIGHBOURS = " + ".join(
    f"a[k{z:+}][j{y:+}][i{x:+}]".replace("+0", "")
    for d in (-4, -3, -2, -1, 1, 2, 3, 4)
    for x, y, z in ((d, 0, 0), (0, d, 0), (0, 0, d))
)
WAVE = f"b[k][j][i] = s * a[k][j][i] - b[k][j][i] + c[k][j][i] * ({NEIGHBOURS})"
CASES = [
    *((JACOBI, "ji", "double", [n, 4000]) for n in (900, 1000, 1050, 8000, 8400, 640000, 670000)),
    *(
        (WAVE, "kji", "float", [n, n, 800])
        for n in (64, 75, 80, 200, 420, 440, 680, 700, 3400, 3500)
    ),
]


def their_machine() -> MachineModel:
    caches = json.loads(SANDY_BRIDGE.read_text())["levels"][:-1]
    levels = []
    for cache, outer in zip(caches, ["L2", "L3", None], strict=True):
        shape = {"sets": cache["bytes"] // 512, "ways": 8, "cl_size": 64}
        links = {"load_from": outer, "store_to": outer} if outer else {}
        levels.append(
            {"level": cache["name"], "cache per group": shape | links, "cores per group": 1}
        )
    memory = {"level": "MEM", "cores per group": 1}
    return MachineModel(
        machine_yaml={
            "kerncraft version": "0.8.18",
            "cacheline size": 64,
            "memory hierarchy": [*levels, memory],
        }
    )


def theirs(body: str, indices: str, number: str, grid: list[int]) -> list[tuple[int, int]]:
    shape = "".join(f"[N{index}]" for index in indices)
    source = (
        "".join(f"{number} {name}{shape};" for name in "abc" if f"{name}[" in body) + f"{number} s;"
    )
    source += "".join(f"for (int {n} = 4; {n} < N{n} - 4; ++{n})" for n in indices) + body + ";"
    kernel = KernelCode(source, machine=their_machine(), filename=None)
    for index, extent in zip(indices[::-1], grid, strict=True):
        kernel.set_constant(f"N{index}", extent)
    predictor = LayerConditionPredictor(kernel, their_machine())
    return list(zip(predictor.get_misses()[:3], predictor.get_evicts()[:3], strict=True))


def ours(body: str, number: str, grid: list[int]) -> list[tuple[int, int]]:
    precision = "single" if number == "float" else number
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "loop.yaml")
        file.write_text(
            json.dumps({"code": body, "grid": grid, "precision": precision, "halos": False})
        )
        levels = tool("ecm", file, "--machine", SANDY_BRIDGE)[0]["levels"]
    return [(round(level["lines_in"]), round(level["lines_out"])) for level in levels[1:]]


def main() -> None:
    agreeing = 0
    for body, indices, number, grid in CASES:
        found, expected = ours(body, number, grid), theirs(body, indices, number, grid)
        agreeing += found == expected
        print(
            f"{grid!s:<20} lines in and out past L1, L2 and L3: {found}; kerncraft {expected}",
            flush=True,
        )
    print(f"{agreeing} of {len(CASES)} agree")
    sys.exit(agreeing < len(CASES))


if __name__ == "__main__":
    main()
