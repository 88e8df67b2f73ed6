"""The flags with which a source file is compiled, as far as they decide what its text means."""

import os
import re
import shlex
from functools import cache
from pathlib import Path

from ridgepoint.binaries import optional_output
from ridgepoint.errors import InputError
from ridgepoint.files import read_json

DATABASE = "compile_commands.json"
WITH_PATH = ("-I", "-isystem", "-iquote", "-idirafter", "-include")
KEPT = ("-D", "-U", "-std=", "-march=", "-mavx", "-mfma", "-ffixed-form", "-ffree-form", "-cpp")
OPENMP = ("-fopenmp", "-qopenmp", "-fiopenmp", "-mp")


def parser_flags(words: list[str], folder: Path) -> list[str]:
    """Without -fopenmp, under which libclang hides the loops that a directive governs."""
    flags = []
    remaining = iter(words)
    for word in remaining:
        if option := next((each for each in WITH_PATH if word.startswith(each)), None):
            path = folder / (word.removeprefix(option) or next(remaining, ""))
            flags += [] if "pch" in word + path.name else [option, str(path)]
        elif word.startswith(KEPT):
            flags.append(word + next(remaining, "") if word in ("-D", "-U") else word)
        elif word.partition("=")[0] in OPENMP:
            flags.append("-D_OPENMP=201511")
    return flags


@cache
def read_database(file: Path) -> dict[Path, list[str]]:
    found: dict[Path, list[str]] = {}
    for entry in read_json(file).items():
        folder = file.parent / entry["directory"].text()
        try:
            words = [word.text() for word in entry["arguments"].items()]
            words = words or shlex.split(entry["command"].text())
        except ValueError as error:
            raise entry["command"].error(str(error)) from error
        source = (folder / entry["file"].text()).resolve()
        found.setdefault(source, parser_flags(words[1:], folder))
    return found


def find_database(source: Path, given: Path | None) -> Path | None:
    """In the source's folder or one above it, or in the build/ of such a folder."""
    if given:
        file = given / DATABASE if given.is_dir() else given
        if not file.is_file():
            raise InputError(f"--compile-commands: there is no file {file}")
        return file.resolve()
    files = (folder / name / DATABASE for folder in source.parents for name in ("", "build"))
    return next((file for file in files if file.is_file()), None)


def flags_of(source: Path, given: Path | None) -> list[str]:
    """A file that the database lacks, such as a header, takes those of the nearest that it has."""
    database = find_database(source, given)
    known = read_database(database) if database else {}
    if source in known or not known:
        return known.get(source, [])
    nearest = max(known, key=lambda other: len({*other.parents} & {*source.parents}))
    same = nearest.suffix == source.suffix or (nearest.suffix != ".c" and source.suffix != ".c")
    return [flag for flag in known[nearest] if same or not flag.startswith("-std=")]


@cache
def system_includes() -> list[str]:
    """libclang comes without stddef.h and omp.h, so it gets those of the system's compiler. A
    wrapper such as mpicc adds the folder of mpi.h, which no database shows.

    GCC 16's omp.h needs a header of its own C++ library. That library only fills the gaps of the
    one that libclang finds, because libclang may be too old to read all of it.
    """
    folders = [optional_output("cc", "-print-file-name=include")]
    expanded = optional_output("c++", "-E", "-xc++", "-include", "cstddef", os.devnull)
    folders += re.findall(r'^# 1 "(.*)/cstddef"', expanded, re.MULTILINE)[:1]
    folders += [
        word[2:] for word in optional_output("mpicc", "-show").split() if word.startswith("-I")
    ]
    return [word for folder in folders if folder for word in ("-idirafter", folder)]
