"""The actions of `exercise`."""

import argparse
import secrets
import shlex

from ridgepoint.errors import InputError
from ridgepoint.exercises.checking import check_cases
from ridgepoint.exercises.compiling import build_plugin, write_compile_commands
from ridgepoint.exercises.definition import read_exercise
from ridgepoint.exercises.grading import grade_work
from ridgepoint.exercises.kit import find_kit
from ridgepoint.exercises.work import open_work, start_work
from ridgepoint.files import read_text
from ridgepoint.models.machine import read_machine


def list_exercises(_: argparse.Namespace) -> str:
    kit = find_kit()
    each = [read_exercise(kit, name) for name in kit.exercises]
    return "\n".join(f"{e.name:<12}{e.hours} h  {e.app:<16}{e.title}" for e in each)


def start(arguments: argparse.Namespace) -> str:
    work = start_work(find_kit(), arguments.name, arguments.folder, arguments.team)
    write_compile_commands(work)
    folder = shlex.quote(str(work.folder))
    return (
        f"Read {work.folder / 'README.md'}, and make {work.kernel} fast.\n"
        f"  ridgepoint exercise check {folder}\n  ridgepoint exercise grade {folder}"
    )


def check(arguments: argparse.Namespace) -> str:
    work = open_work(find_kit(), arguments.folder)
    count = check_cases(work, build_plugin(work, work.kernel), arguments.seed, arguments.timeout)
    return f"right in all {count} cases"


def grade(arguments: argparse.Namespace) -> str:
    work = open_work(find_kit(), arguments.folder)
    if arguments.rounds and arguments.rounds < 3:
        raise InputError("--rounds must be at least 3")
    if arguments.machine:
        read_machine(arguments.machine)
    seed = secrets.randbelow(10**9) + 1
    return grade_work(work, seed, arguments.rounds, arguments.timeout, arguments.machine)


def hint(arguments: argparse.Namespace) -> str:
    hints = open_work(find_kit(), arguments.folder).exercise.hints
    if arguments.step > len(hints):
        raise InputError(f"there are {len(hints)} hints")
    chosen = hints[arguments.step - 1]
    return f"Hint {chosen.title}\n{chosen.text}\n\n({arguments.step} of {len(hints)})"


def solution(arguments: argparse.Namespace) -> str:
    folder = open_work(find_kit(), arguments.folder).exercise.folder
    return f"{read_text(folder / 'solution.md')}\nThe code is {folder / 'solution.cpp'}"


def leaderboard(arguments: argparse.Namespace) -> str:
    from ridgepoint.exercises.leaderboard import write_leaderboard  # matplotlib is slow to load

    return write_leaderboard(arguments.folder, arguments.out)


def exercise(arguments: argparse.Namespace) -> str:
    actions = {each.__name__: each for each in (start, check, grade, hint, solution, leaderboard)}
    return actions.get(arguments.action, list_exercises)(arguments)
