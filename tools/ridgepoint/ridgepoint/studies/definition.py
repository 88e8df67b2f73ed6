"""A study file, and the points that it asks for."""

import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ridgepoint.files import Item, Plain, read_yaml
from ridgepoint.scheduling.site import matching, one_of

KEYS = ["name", "app", "deck", "scaling", "ranks", "threads", "layouts", "variants", "repeats"]
KEYS += ["set", "trace", "verify", "machine", "minutes"]


@dataclass(frozen=True)
class Point:
    variant: str
    ranks: int
    threads: int
    repeat: int

    @property
    def name(self) -> str:
        return f"{self.variant}_{self.ranks}x{self.threads}_{self.repeat}"


@dataclass(frozen=True)
class Study:
    name: str
    folder: Path  # that paths in the settings start from
    app: str
    deck: Path
    weak: bool
    settings: dict[str, str]
    trace: bool
    verify: bool
    machine: Path | None
    minutes: float | None
    points: tuple[Point, ...]

    def options(self, point: Point) -> list[str]:
        """What the miniapp is given, but for its folder."""
        words = [str(self.deck), f"--variant={point.variant}"]
        words += [f"--set={key}={value}" for key, value in self.settings.items()]
        words += [f"--grow={point.ranks * point.threads}"] if self.weak else []
        words += ["--trace"] if self.trace else []
        words += ["--verify"] if self.verify else []
        return words + ([f"--machine={self.machine}"] if self.machine else [])


def one_or_more(item: Item) -> list[Item]:
    return item.items(1) if isinstance(item.value, list) else [item]


def read_layouts(top: Item) -> list[tuple[int, int]]:
    if not top["layouts"]:
        ranks, threads = one_or_more(top["ranks"]), one_or_more(top["threads"])
        return [(r.integer(), t.integer(1)) for t, r in product(threads, ranks)]
    if top["ranks"] or top["threads"]:
        raise top["layouts"].error("give either 'layouts', or 'ranks' and 'threads', but not both")
    layouts = []
    for layout in top["layouts"].items(1):
        if not isinstance(layout.value, list) or len(pair := layout.items()) != 2:
            raise layout.expected("a pair [ranks, threads]")
        layouts.append((pair[0].integer(), pair[1].integer()))
    return layouts


def as_setting(item: Item) -> str:
    """As YAML on one line."""
    if isinstance(item.value, Plain):
        return item.value
    if isinstance(item.value, list):
        return f"[{', '.join(map(as_setting, item.items()))}]"
    if isinstance(item.value, dict):
        pairs = (f"{json.dumps(key)}: {as_setting(v)}" for key, v in item.entries().items())
        return f"{{{', '.join(pairs)}}}"
    if not isinstance(item.value, str | None):
        raise item.expected("a number, text, a list, or keys with values")
    return json.dumps(item.value, ensure_ascii=False)


def read_study(file: Path) -> Study:
    top = read_yaml(file)
    if isinstance(top.value, dict) and not top["deck"]:
        raise top.error("a study needs the key 'deck', with the path of a miniapp's deck")
    top.entries(KEYS)
    folder = file.absolute().parent
    plain = r"\w[\w.-]*", "a name of letters, digits and underscores"
    variants = [matching(item, *plain) or "tuned" for item in one_or_more(top["variants"])]
    layouts, repeats = read_layouts(top), top["repeats"].integer(1)
    if repeats * len(layouts) * len(variants) > 10_000:
        raise top.error(
            "the study has more than 10,000 points; use fewer layouts, variants or repeats"
        )
    # Repeats come last, so that a slow spell of the machine spreads over all the points.
    points = [
        Point(v, *layout, n + 1) for n in range(repeats) for v in variants for layout in layouts
    ]
    return Study(
        name=top["name"].text(file.stem),
        folder=folder,
        app=matching(top["app"], *plain) or top["app"].text(),
        deck=(folder / top["deck"].text()).resolve(),
        weak=one_of(top["scaling"], ["strong", "weak"]) == "weak",
        settings={key: as_setting(value) for key, value in top["set"].entries().items()},
        trace=top["trace"].flag(),
        verify=top["verify"].flag(),
        machine=(folder / top["machine"].text()).resolve() if top["machine"] else None,
        minutes=top["minutes"].positive() if top["minutes"] else None,
        points=tuple(dict.fromkeys(points)),
    )
