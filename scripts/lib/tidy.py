"""Runs clang-tidy on every source of a build, but for those that have passed as they are now.

A source is known by a hash of its contents, the project headers that it reaches, its flags and
clang-tidy's version and settings. Usage, from the project's root: tidy.py BUILD_DIR CACHE_DIR
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
ROOT = Path.cwd()


@functools.cache
def files_reached(file: Path) -> frozenset[Path]:
    """The file, and the project's headers that it includes directly or not."""
    headers = (ROOT / name for name in INCLUDE.findall(file.read_text()))
    return frozenset({file}).union(*(files_reached(header) for header in headers))


def fingerprint(source: Path, command: str, version: str) -> str:
    settings = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    digest = hashlib.sha256((version + command.replace(str(ROOT), "")).encode())
    for file in [*sorted(files_reached(source)), *filter(Path.exists, settings)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def check(source: Path, build: Path, stamp: Path) -> bool:
    if stamp.exists():
        return True
    # The build's flags are GCC's, and its stable_sort calls what it has itself deprecated.
    ignored = "unknown-warning-option", "unused-command-line-argument", "deprecated-declarations"
    flags = [f"--extra-arg=-Wno-{name}" for name in ignored]
    command = [TIDY, "--quiet", f"-p={build}", *flags, source]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build, cache = (Path(argument).resolve() for argument in sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TIDY, "--version"], text=True)
    commands = {
        Path(entry["file"]).resolve(): entry["command"]
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    sources = [s for s in commands if s.is_relative_to(ROOT) and not s.is_relative_to(build)]
    stamps = {source: cache / fingerprint(source, commands[source], version) for source in sources}
    print(f"{sum(not s.exists() for s in stamps.values())} of {len(sources)} sources", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda source: check(source, build, stamps[source]), sources))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
