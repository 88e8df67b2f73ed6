"""Finds what the build has prepared for the exercises."""

from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json
from ridgepoint.programs import find_program


@dataclass(frozen=True)
class Kit:
    version: str
    exercises: list[str]
    programs: Path
    sources: Path
    adapters: Path
    compiler: str
    flags: list[str]
    includes: list[str]
    mpiexec: list[str]


def find_kit() -> Kit:
    try:
        programs = find_program("machine_probe").resolve().parent
    except InputError:
        raise InputError(
            "the exercises need Ridgepoint's programs: put their bin/ on PATH"
        ) from None
    file = programs.parent / "share/ridgepoint/kit.json"
    if not file.exists():
        raise InputError(f"the programs in {programs} were built with RIDGEPOINT_EXERCISES=OFF")
    kit = read_json(file)
    kit.require_format(1)

    def words(key: str) -> list[str]:
        return [word for word in kit[key].text().split(";") if word]

    return Kit(
        version=kit["version"].text(),
        exercises=words("exercises"),
        programs=programs,
        sources=programs.parent / kit["sources"].text(),
        adapters=programs.parent / kit["adapters"].text(),
        compiler=kit["compiler"].text(),
        flags=words("flags"),
        includes=[str(programs.parent / folder) for folder in words("includes")],
        mpiexec=words("mpiexec"),
    )
