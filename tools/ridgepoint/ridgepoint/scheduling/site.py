"""A site file: how jobs are started on one machine."""

import math
import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from ridgepoint.errors import InputError
from ridgepoint.files import Item, read_yaml
from ridgepoint.launcher import find_launcher
from ridgepoint.tables import format_count

KEYS = ["scheduler", "account", "queue", "modules", "launcher", "cores_per_node", "binding"]
KEYS += ["wrapper", "directives", "environment", "setup", "programs", "memory_per_node"]
KEYS += ["gpus_per_node"]


@dataclass(frozen=True)
class Placement:
    ranks: int
    threads: int
    nodes: int
    ranks_per_node: int


@dataclass(frozen=True)
class Site:
    scheduler: str = "local"
    cores_per_node: int = 0  # 0 for this machine's
    memory_per_node: int = 0  # GiB; 0 if the site does not say
    gpus_per_node: int = 0
    binding: str = "cores"
    account: str = ""
    queue: str = ""
    launcher: list[str] = field(default_factory=list)
    wrapper: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    directives: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    setup: list[str] = field(default_factory=list)  # lines of shell, as they are
    programs: Path | None = None
    host: str = ""  # the one node that a job has to run on, in an acceptance test

    @property
    def cores(self) -> int:
        return self.cores_per_node or os.cpu_count() or 1

    def place(self, ranks: int, threads: int) -> Placement:
        cores = self.cores
        if self.scheduler == "local":
            if ranks * threads > cores and self.binding == "cores" and not self.launcher:
                raise InputError(
                    f"a job of {format_count(ranks, 'rank')} with {format_count(threads, 'thread')}"
                    f" each needs more than this machine's {format_count(cores, 'core')}; give "
                    "--site a cluster's site file, or one with 'binding: none', which lets ranks "
                    "share cores"
                )
            return Placement(ranks, threads, 1, ranks)
        if threads > cores:
            raise InputError(f"{threads} threads do not fit a node of {cores} cores")
        nodes = math.ceil(ranks / (cores // threads))
        return Placement(ranks, threads, nodes, math.ceil(ranks / nodes))

    def sets(self, *options: str) -> bool:
        """Whether a directive has one of these options, which then replaces ours."""
        return any(word in options for line in self.directives for word in re.split("[ =]", line))

    @property
    def one_thread_a_core(self) -> list[str]:
        """Without it, Slurm takes a core's hardware threads for so many cores."""
        is_set = self.sets("--hint", "--threads-per-core", "--ntasks-per-core", "-B")
        return [] if is_set else ["--threads-per-core=1"]

    def launch(
        self, placement: Placement, program: Path, variables: list[str], step: str = ""
    ) -> list[str]:
        """`variables` are those that the ranks on other nodes need. A `step` is the name of one of
        several launches in a job, which may take only a part of it."""
        launcher = self.launcher_words(placement, program, variables, step)
        return [*launcher, *self.wrapper, str(program)]

    def launcher_words(
        self, placement: Placement, program: Path, variables: list[str], step: str
    ) -> list[str]:
        if words := self.launcher:
            for name, value in (vars(placement) | {"host": self.host}).items():
                words = [word.replace(f"{{{name}}}", str(value)) for word in words]
            return words
        if self.scheduler == "slurm":
            words = ["srun", f"--cpus-per-task={placement.threads}", *self.one_thread_a_core]
            if step:
                words += [f"--nodes={placement.nodes}", f"--ntasks={placement.ranks}"]
                words += [f"--ntasks-per-node={placement.ranks_per_node}", f"--job-name={step}"]
            return [*words, f"--cpu-bind={self.binding}", "--kill-on-bad-exit=1", "--export=ALL"]
        launcher, bound = find_launcher(program), self.binding == "cores"
        if self.scheduler == "pbs":
            per_node = placement.ranks_per_node
            words = launcher.place(placement.ranks, placement.threads, bound, per_node)
            return words + launcher.export(variables)
        words = launcher.place(placement.ranks, placement.threads, bound)
        if self.host:
            words += launcher.on_host(self.host, self.cores) + launcher.export(variables)
        return words


def one_of(item: Item, choices: list[str]) -> str:
    if (word := item.text(choices[0]).lower()) not in choices:
        raise item.expected(" or ".join(choices))
    return word


def matching(item: Item, pattern: str, what: str) -> str:
    """Schedulers have no quoting that is safe for all text, so their words are restricted."""
    if item and not re.fullmatch(pattern, item.text()):
        raise item.expected(what)
    return item.text("")


def read_words(item: Item) -> list[str]:
    if isinstance(item.value, list):
        return [word.text() for word in item.items()]
    try:
        return shlex.split(item.text(""))
    except ValueError as error:
        raise item.error(str(error)) from error


def read_site(file: Path | None) -> Site:
    if file is None:
        return Site()
    top = read_yaml(file)
    top.entries(KEYS)
    scheduler = one_of(top["scheduler"], ["local", "slurm", "pbs"])
    name = r"[\w.,:@/+-]+", "a name of letters, digits and . , : @ / + - _"
    for key in top["environment"].entries():
        if not re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII):
            raise top["environment"].error(f"'{key}' is not the name of a variable")
    launcher = read_words(top["launcher"])
    fields = [*Placement.__annotations__, "host"]
    if unknown := set(re.findall(r"{(\w*)}", " ".join(launcher))) - set(fields):
        known = ", ".join(fields)
        raise top["launcher"].error(f"unknown field {{{min(unknown)}}}; the fields are {known}")
    return Site(
        scheduler=scheduler,
        cores_per_node=top["cores_per_node"].integer()
        if top["cores_per_node"] or scheduler != "local"
        else 0,
        memory_per_node=top["memory_per_node"].integer() if top["memory_per_node"] else 0,
        gpus_per_node=top["gpus_per_node"].integer(0, least=0),
        binding=one_of(top["binding"], ["cores", "none"]),
        account=matching(top["account"], *name),
        queue=matching(top["queue"], *name),
        launcher=launcher,
        wrapper=read_words(top["wrapper"]),
        modules=read_words(top["modules"]),
        directives=[
            matching(d, r"-[^\r\n]*", "one line that starts with -")
            for d in top["directives"].items()
            if d.value != "--hint=nomultithread"  # srun ignores it; one_thread_a_core replaces it
        ],
        environment={key: value.text() for key, value in top["environment"].entries().items()},
        setup=[line.text() for line in top["setup"].items()],
        programs=file.parent / Path(top["programs"].text()).expanduser()
        if top["programs"]
        else None,
    )
