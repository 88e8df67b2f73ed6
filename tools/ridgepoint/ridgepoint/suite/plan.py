"""The plan of one run of the suite, and the places in its folder."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import Item, read_json
from ridgepoint.scheduling.site import one_of
from ridgepoint.suite.accuracy import SameBits
from ridgepoint.suite.cases import CASES, EDITION, SIZES, Size
from ridgepoint.tables import printable

FORMAT = 1
TIERS = ["base", "ported", "free"]
MOST_REPEATS = 100


@dataclass(frozen=True)
class Choice:
    """How one case is run."""

    variant: str
    ranks: int
    threads: int
    settings: dict[str, str]  # deck keys, with values in YAML
    plugin: str  # the name that its file had; empty for none
    plugin_sha256: str
    program_sha256: str


@dataclass(frozen=True)
class Plan:
    name: str
    size: Size
    tier: str
    repeats: int
    scheduler: str
    site: dict[str, str]  # the keys of the site file that can change a time
    choices: dict[str, Choice]  # by case

    @property
    def runs(self) -> list[tuple[str, int]]:
        """Each repeat goes through all the cases, so that a slow spell does not fall on one."""
        return [(case, n + 1) for n in range(self.repeats) for case in self.choices]

    def options(self, case: str) -> list[str]:
        """What the miniapp is given in any run of a case. Paths start at the suite's folder."""
        choice = self.choices[case]
        words = [str(deck_of(case)), f"--variant={choice.variant}"]
        words += [f"--plugin={plugin_of(case)}"] if choice.plugin else []
        return words + [f"--set={key}={value}" for key, value in choice.settings.items()]

    def arguments(self, case: str, repeat: int) -> list[str]:
        words = self.options(case)
        if isinstance(CASES[case].measure, SameBits) and repeat == 1:
            words.append("--verify")
        return [*words, "--energy", f"--out={run_of(case, repeat)}", "--overwrite"]

    def as_json(self) -> dict[str, object]:
        head = {"kind": "ridgepoint suite plan", "format": FORMAT, "edition": EDITION}
        return head | asdict(self) | {"size": self.size.name}


def deck_of(case: str) -> Path:
    return Path("cases", case, "deck.yaml")


def plugin_of(case: str) -> Path:
    return Path("cases", case, "plugin.so")


def run_of(case: str, repeat: int) -> Path:
    return Path("cases", case, f"run_{repeat}")


def hashes_of(case: str, repeat: int) -> Path:
    """The hashes of a run's files, which its job writes as soon as the run has ended."""
    return run_of(case, repeat).with_suffix(".sha256")


def read_choice(item: Item) -> Choice:
    texts = "plugin", "plugin_sha256", "program_sha256"
    return Choice(
        item["variant"].text(),
        item["ranks"].integer(),
        item["threads"].integer(),
        {key: value.text() for key, value in item["settings"].entries().items()},
        *(item[key].text() for key in texts),
    )


def read_plan(folder: Path) -> Plan:
    if not (folder / "plan.json").is_file():
        raise InputError(
            f"{folder} has no plan.json; give the whole folder that 'ridgepoint suite run' wrote, "
            "and unpack an archive first"
        )
    top = read_json(folder / "plan.json")
    top.require_format(FORMAT)
    if (edition := top["edition"].integer()) != EDITION:
        raise top.error(
            f"it has edition {edition} of the cases, and this release has {EDITION}; use the "
            "release that made it"
        )
    if top["repeats"].integer() > MOST_REPEATS:
        raise top["repeats"].expected(f"at most {MOST_REPEATS}")
    return Plan(
        name=printable(top["name"].text()),
        size=SIZES[one_of(top["size"], list(SIZES))],
        tier=one_of(top["tier"], TIERS),
        repeats=top["repeats"].integer(),
        scheduler=one_of(top["scheduler"], ["local", "slurm", "pbs"]),
        site={key: item.text() for key, item in top["site"].entries().items()},
        choices={case: read_choice(item) for case, item in top["choices"].entries(CASES).items()},
    )
