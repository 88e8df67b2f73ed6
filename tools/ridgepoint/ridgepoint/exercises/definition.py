"""An exercise, as its exercise.yaml and hints.md describe it."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from random import Random

from ridgepoint.errors import InputError
from ridgepoint.exercises.kit import Kit
from ridgepoint.files import Item, read_text, read_yaml
from ridgepoint.tables import format_count

LEVELS = ("bronze", "silver", "gold")


@dataclass(frozen=True)
class Case:
    """Changes to the exercise's deck. In them <3..9> is a whole number, and <a|b> a choice."""

    name: str
    ranks: int
    threads: int
    settings: dict[str, str]

    def drawn(self, random: Random) -> "Case":
        def draw(match: re.Match[str]) -> str:
            if ends := re.fullmatch(r"(\d+)\.\.(\d+)", match[1]):
                return str(random.randint(int(ends[1]), int(ends[2])))
            return str(random.choice(match[1].split("|")))

        values = {key: re.sub(r"<(.*?)>", draw, text) for key, text in self.settings.items()}
        return replace(self, settings=values)

    def __str__(self) -> str:
        return (
            f"{self.name}, on {format_count(self.ranks, 'rank')} of "
            f"{format_count(self.threads, 'thread')}"
        )


@dataclass(frozen=True)
class Hint:
    title: str
    text: str
    symptom: str  # that has to be seen for it to fit; empty for none
    below: float  # the progress from which it no longer fits


@dataclass(frozen=True)
class Exercise:
    name: str
    folder: Path
    title: str
    hours: str
    app: str  # empty if the exercise is a whole program
    cases: list[Case]
    timed: Case
    full_size: Case  # the timed case, with fewer steps
    in_cache: Case | None
    kernel: str  # the one that is timed; empty for the whole loop
    agreement: dict[str, float]  # results of a timed run, and how far they may be from tuned's
    verified: bool  # whether timed runs take --verify
    latency: float  # of the modelled network, in steps of `tuned`
    own_traffic: bool  # whether the team's code makes all the traffic of the timed kernels
    levels: dict[str, float]
    hints: list[Hint]


def read_case(item: Item, name: str = "", base: Case | None = None) -> Case:
    base = base or Case(name, 1, 1, {})
    settings = {key: value.text() for key, value in item["set"].entries().items()}
    return Case(
        item["name"].text(name),
        item["ranks"].integer(base.ranks),
        item["threads"].integer(base.threads),
        base.settings | settings,
    )


def read_hints(file: Path, conditions: list[Item]) -> list[Hint]:
    sections = [part.split("\n", 1) for part in read_text(file).split("\n## ")[1:]]
    return [
        Hint(title, text.strip(), when["symptom"].text(""), when["below"].number(1e9))
        for (title, text), when in zip(sections, conditions, strict=True)
    ]


def read_exercise(kit: Kit, name: str) -> Exercise:
    if name not in kit.exercises:
        close = get_close_matches(name.lower(), kit.exercises, 1)
        names = ", ".join(kit.exercises)
        cure = f"did you mean '{close[0]}'?" if close else f"the exercises are {names}"
        raise InputError(f"this build has no exercise '{name}'; {cure}")
    folder = kit.sources / "exercises" / name
    item = read_yaml(folder / "exercise.yaml")
    timed = read_case(item["timed"], "the timed case")
    return Exercise(
        name=name,
        folder=folder,
        title=item["title"].text(),
        hours=item["hours"].text(),
        app="" if item["program"].flag() else item["app"].text(),
        cases=[read_case(case) for case in item["cases"].items(1)],
        timed=timed,
        full_size=read_case(item["full_size"], "the timed size", timed),
        in_cache=read_case(item["in_cache"], "a small case", timed) if item["in_cache"] else None,
        kernel=item["kernel"].text(""),
        agreement={key: share.number() for key, share in item["agreement"].entries().items()},
        verified=item["verified"].flag(),
        latency=item["latency"].number(0),
        own_traffic=item["own_traffic"].flag(True),
        levels={level: item["levels"][level].positive() for level in LEVELS},
        hints=read_hints(folder / "hints.md", item["hints"].items(1)),
    )
