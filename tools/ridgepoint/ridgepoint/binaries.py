"""Reads compiled programs, through the tools of binutils and LLVM."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from ridgepoint.errors import InputError

Code = list[tuple[int, str]]  # addresses and instructions, in the syntax of objdump


def tool_output(*command: str | Path, text: str | None = None) -> str:
    if not shutil.which(command[0]):
        raise InputError(f"{command[0]} is needed, but is not on PATH; install it")
    result = subprocess.run(
        command,
        input=text or "",
        capture_output=True,
        errors="replace",
        env=os.environ | {"LC_ALL": "C", "DEBUGINFOD_URLS": ""},
    )
    if result.returncode or "not a recognized processor" in result.stderr:  # llvm-mca goes on
        raise InputError(f"{command[0]} failed: {(result.stderr.strip().splitlines() or [''])[0]}")
    return result.stdout


def optional_output(*command: object) -> str:
    """Empty if the tool is not there."""
    if not shutil.which(str(command[0])):
        return ""
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, errors="replace").stdout.strip()


@cache
def disassemble(program: Path, start: int, size: int) -> Code:
    limits = f"--start-address={start}", f"--stop-address={start + size}"
    listing = tool_output("objdump", "-d", "--no-show-raw-insn", *limits, program)
    return [
        (int(address, 16), re.split(r"\s(?:#\s|//)", text)[0].strip())
        for address, text in re.findall(r"^\s*([0-9a-f]+):\s+(.*)$", listing, re.MULTILINE)
    ]
