"""The Xeon Phi build, in its disassembly. The assembler says what that processor has."""

import os
import re
import subprocess

import pytest
from programs import BIN

# Beside those of any x86-64 processor. It lacks AVX-512 VL, BW and DQ, among others.
EXTENSIONS = "sse4.2+popcnt+aes+pclmul+avx2+fma+f16c+bmi+bmi2+lzcnt+movbe+adx+rdrnd+rdseed"
EXTENSIONS += "+fsgsbase+xsave+prfchw+prefetchwt1+avx512f+avx512cd+avx512er+avx512pf"
TUNED = {
    "iwave_asg": ["prefetched", "simd"],
    "pvfmm_vlist": ["registers", "karatsuba", "transform_pruned", "direct_simd"],
    "dg_octree": ["fused", "derivative", "unrolled"],
    "pic_deposit": ["block", "by_cells"],
    "xgc_push": ["blocks"],
    "stencil_idioms": ["registers", "simd"],
}
BUILT = os.environ["RIDGEPOINT_MINIAPPS"].split()
TOOLS = ["machine_probe", *(["iwave_model"] if "iwave_asg" in BUILT else [])]


def instructions(file):
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", file], text=True)
    return re.findall(r"^ *[0-9a-f]+:\t([^#<\n]*)", listing, re.MULTILINE)


def lacking(file, folder):
    """Jumps and padding are left out, because they do not read back. endbr64 is a no-op there.
    The linker pads accesses to thread-local variables with prefixes."""
    plain = re.compile(r"(\w+ +)?(j\w+|call|loop\w*|nop\w*|endbr64|cs nop\w*)\b")
    bare = (re.sub(r"^(data16 )+", "", line) for line in instructions(file))
    lines = sorted({line for line in bare if not plain.match(line)})
    (folder / "all.s").write_text("\n".join(lines) + "\n")
    command = ["as", f"-march=generic64+{EXTENSIONS}", "-o", "all.o", "all.s"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    refused = {lines[int(n) - 1] for n in re.findall(r"all.s:(\d+): Error", run.stderr)}
    assert bool(refused) == bool(run.returncode), run.stderr
    return sorted(refused)


@pytest.mark.parametrize("program", BUILT + TOOLS)
def test_no_instruction_is_one_that_knights_landing_lacks(program, tmp_path):
    assert lacking(BIN / program, tmp_path) == []


def test_those_of_later_processors_are_found(tmp_path):
    later = ["vaddpd %ymm16,%ymm1,%ymm2", "{evex} vaddpd %xmm0,%xmm1,%xmm2", "kmovb %k1,%eax"]
    later += ["vpaddw %zmm0,%zmm1,%zmm2", "vandpd %zmm0,%zmm1,%zmm2", "clwb (%rax)"]
    (tmp_path / "later.s").write_text("\n".join([*later, "vfmadd231pd %zmm16,%zmm1,%zmm2", ""]))
    subprocess.run(["as", "-o", "later.o", "later.s"], cwd=tmp_path, check=True)
    assert len(lacking(tmp_path / "later.o", tmp_path)) == len(later)


@pytest.mark.parametrize(("app", "source"), [(a, s) for a in BUILT for s in TUNED[a]])
def test_the_tuned_kernels_multiply_and_add_in_512_bits(app, source):
    objects = (BIN.parent / "miniapps" / app).glob(f"**/kernels/{source}.cpp.o")
    file = max(objects, key=lambda each: each.stat().st_mtime)
    packed = [line for line in instructions(file) if re.match(r"vfn?m(add|sub)\d+p", line)]
    wide = [line for line in packed if "%zmm" in line]
    assert len(wide) >= 20
    # The transform's first pass is along rows of 4 to 12 values, in packs that are no longer.
    assert len(wide) > (0.5 if source == "transform_pruned" else 0.75) * len(packed)
