"""Finds what the build has prepared for the exercises."""

from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import read_json
from ridgepoint.launcher import Launcher, find_launcher
from ridgepoint.programs import find_program


@dataclass(frozen=True)
class Kit:
    version: str
    exercises: list[str]
    programs: Path
    sources: Path
    adapters: Path
    compiler: str
    writes_assembly: bool  # which a GPU's compiler does not
    flags: list[str]
    includes: list[str]
    launcher: Launcher


def find_kit() -> Kit:
    probe = find_program("machine_probe").resolve()  # which every build has
    programs = probe.parent
    file = programs.parent / "share/ridgepoint/kit.json"
    if not file.exists():
        raise InputError(
            f"the programs in {programs} were built without the exercises; build them with "
            "'scripts/setup --exercises', or with the CMake option -DRIDGEPOINT_EXERCISES=ON"
        )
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
        writes_assembly=not {"CUDA", "HIP", "SYCL"} & set(words("devices")),
        flags=words("flags"),
        includes=[str(programs.parent / folder) for folder in words("includes")],
        launcher=find_launcher(probe),
    )
