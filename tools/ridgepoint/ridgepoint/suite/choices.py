"""Makes a plan from the command line, the site file and the tuning file."""

import argparse
import json
import os
from dataclasses import dataclass
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import Item, read_yaml, sha256_of
from ridgepoint.processes import usable_cores
from ridgepoint.programs import find_program, is_gpu_build
from ridgepoint.scheduling.site import Site, read_site
from ridgepoint.studies.definition import as_setting
from ridgepoint.suite.cases import CASES, SIZES, Size
from ridgepoint.suite.plan import MOST_REPEATS, Choice, Plan
from ridgepoint.suite.rules import violations
from ridgepoint.tables import printable

USUAL_CORES = 128  # of a node, for a dry run of a cluster's size without a site file


@dataclass(frozen=True)
class Request:
    """A plan, with what it needs from this machine."""

    plan: Plan
    site: Site
    plugins: dict[str, Path]  # by case
    minutes: int

    def program(self, name: str) -> Path:
        return find_program(name, self.site.programs)

    @property
    def is_for_gpus(self) -> bool:
        return is_gpu_build(self.program("machine_probe"))


def default_nodes(size: Size, site: Site, is_dry_run: bool) -> tuple[int, int]:
    """The nodes that a size takes, and the cores that it takes on each."""
    if size.cores:
        return 1, min(size.cores, site.cores_per_node or usable_cores())
    return size.nodes, site.cores_per_node or (USUAL_CORES if is_dry_run else usable_cores())


def site_settings(site: Site) -> dict[str, str]:
    plain = Site()
    return {
        key: json.dumps(value) if isinstance(value, list | dict) else str(value)
        for key, value in vars(site).items()
        if key not in ("scheduler", "account", "programs", "host") and value != getattr(plain, key)
    }


def dotted_settings(item: Item, path: str = "") -> dict[str, str]:
    """Nested keys are set one by one, so that the rules can judge each."""
    if path and not (isinstance(item.value, dict) and item.value):
        return {path: as_setting(item)}
    parts = (dotted_settings(v, f"{path}.{key}".lstrip(".")) for key, v in item.entries().items())
    return {key: value for part in parts for key, value in part.items()}


def chosen_cases(names: list[str] | None) -> list[str]:
    for name in names or []:
        if name not in CASES:
            raise InputError(f"--cases: there is no case '{name}'; they are {', '.join(CASES)}")
    return [name for name in CASES if not names or name in names]


def read_tuning(file: Path | None) -> dict[str, Item]:
    """An entry for every case, which may be empty."""
    entries = read_yaml(file).entries(CASES) if file else {}
    for entry in entries.values():
        entry.entries(["variant", "plugin", "ranks", "threads", "set"])
    return {name: entries.get(name) or Item({}, Path()) for name in CASES}


def plugin_file(entry: Item) -> Path | None:
    if not entry["plugin"]:
        return None
    file = entry.file.parent / Path(entry["plugin"].text()).expanduser()
    if not file.is_file():
        raise entry["plugin"].error(f"there is no file {file}")
    return file


def choose(arguments: argparse.Namespace, site: Site, case: str, entry: Item) -> Choice:
    program, plugin = find_program(CASES[case].app, site.programs), plugin_file(entry)
    nodes, cores = default_nodes(SIZES[arguments.size], site, arguments.dry_run)
    of_a_gpu = max(cores // (site.gpus_per_node or 1), 1)
    usual_threads = arguments.threads or (of_a_gpu if is_gpu_build(program) else 1)
    threads = entry["threads"].integer(usual_threads)
    ranks = (
        arguments.ranks * usual_threads // threads
        if arguments.ranks
        else nodes * (cores // threads)
    )
    return Choice(
        variant=entry["variant"].text(arguments.variant),
        ranks=entry["ranks"].integer(max(ranks, 1)),
        threads=threads,
        settings=dotted_settings(entry["set"]),
        plugin=plugin.name if plugin else "",
        plugin_sha256=sha256_of(plugin) if plugin else "",
        program_sha256=sha256_of(program),
    )


def read_request(arguments: argparse.Namespace, site: Site | None = None) -> Request:
    site, tuning = site or read_site(arguments.site), read_tuning(arguments.tuning)
    size, choices = SIZES[arguments.size], {}
    if arguments.repeats > MOST_REPEATS:
        raise InputError(f"--repeats may be at most {MOST_REPEATS}")
    if size.nodes > 1 and site.scheduler == "local" and not (site.launcher or arguments.dry_run):
        raise InputError(
            f"the size '{size.name}' is for {size.purpose}; give --site a cluster's site file, or "
            "add --dry-run"
        )
    for case in chosen_cases(arguments.cases):
        choices[case] = choose(arguments, site, case, tuning[case])
        if broken := violations(arguments.tier, case, choices[case]):
            raise tuning[case].error(broken[0])
    name = printable(arguments.name or Path(os.path.abspath(arguments.out)).name)
    plugins = {case: file for case in choices if (file := plugin_file(tuning[case]))}
    plan = Plan(
        name, size, arguments.tier, arguments.repeats, site.scheduler, site_settings(site), choices
    )
    return Request(plan, site, plugins, arguments.minutes)
