"""The command `suite`, and its actions on one result."""

import argparse
import json
import textwrap
from pathlib import Path

from ridgepoint.errors import CheckFailed, InputError, note
from ridgepoint.files import write_whole
from ridgepoint.reports.page import require_page_name
from ridgepoint.scheduling import jobs
from ridgepoint.scheduling.lock import locked
from ridgepoint.suite import running
from ridgepoint.suite.acceptance import accept, collect_nodes
from ridgepoint.suite.accounting import save_step_joules
from ridgepoint.suite.audit import BEYOND_AN_AUDIT, Audit, audit
from ridgepoint.suite.cases import CASES, RANK_BYTES, SIZES
from ridgepoint.suite.choices import read_request
from ridgepoint.suite.compare import compare
from ridgepoint.suite.nodes import NODE_LIST
from ridgepoint.suite.page import committee_page
from ridgepoint.suite.plan import read_plan
from ridgepoint.suite.result import read_result
from ridgepoint.suite.summary import as_json, as_text
from ridgepoint.tables import Cell, table


def list_cases(arguments: argparse.Namespace) -> str:
    size = SIZES[arguments.size]
    sizes: list[list[Cell]] = [[each.name, each.purpose, each.copies] for each in SIZES.values()]
    cases: list[list[Cell]] = [
        [name, case.app, "{} to {}".format(*case.ranks(size)), case.memory(size) / 1e9, case.limit]
        for name, case in CASES.items()
    ]
    return (
        f"{table(['size', 'suits', 'copies'], sizes, names=2)}\n\nAt the size {size.name}:\n"
        f"{table(['case', 'miniapp', 'ranks', 'GB', 'error limit'], cases, names=3)}\n"
        f"Each rank needs about {RANK_BYTES / 1e6:.0f} MB more, for the program and its libraries."
    )


def collect_folder(folder: Path) -> str:
    if (folder / NODE_LIST).exists():
        return collect_nodes(folder)
    save_step_joules(read_plan(folder), folder)
    result = read_result(folder)
    write_whole(folder / "suite.json", json.dumps(as_json(result), indent=1).encode())
    committee_page([Audit(result, [], [], [])], is_audited=False).write(folder / "report.html")
    troubles = running.job_troubles(result.plan.scheduler, [folder] if result.problems else [])
    files = (str(folder / name) for name in ("suite.json", "report.html"))
    text = "\n".join([as_text(result, list(troubles.values()), []), *files])
    if result.problems:
        raise CheckFailed(text)
    return text


def run(arguments: argparse.Namespace) -> str:
    """The action `plan` stops before the job is started."""
    arguments.out = arguments.out or Path("runs", f"suite_{arguments.size}")
    request, out = read_request(arguments), arguments.out.absolute()
    if arguments.dry_run:
        return running.dry_runs(request)
    scheduler = request.site.scheduler
    running.require_memory(request)
    running.require_own_folder(out, "plan.json")
    needs = running.dry_runs(request)
    out.mkdir(parents=True, exist_ok=True)
    with locked(out, "suite"):
        is_active = bool(running.active_jobs(scheduler, [out]))
        plan = running.prepare(request, out, is_active)
        if arguments.action == "plan":
            return f"{needs}\nThe job script, for the scheduler '{scheduler}', is {out}/job.sh"
        progress = running.Progress(plan, out)
        if not is_active and running.has_work(plan, out):
            for outdated in ("suite.json", "report.html"):
                (out / outdated).unlink(missing_ok=True)
            jobs.start(scheduler, out, progress)
    if not arguments.wait and scheduler != "local":
        return f"The job is submitted. 'ridgepoint suite collect {out}' gives its result."

    def is_running() -> bool:
        progress()
        return bool(running.active_jobs(scheduler, [out]))

    jobs.wait(is_running)
    return collect_folder(out)


def check(arguments: argparse.Namespace) -> str:
    found = audit(arguments.folder, arguments.machine)
    problems = found.refusals + found.other_sources
    text = (
        f"{as_text(found.result, problems, found.notes)}\n\n{textwrap.fill(BEYOND_AN_AUDIT, 100)}"
    )
    if problems or found.result.problems:
        raise CheckFailed(text)
    return text


def report(arguments: argparse.Namespace) -> str:
    require_page_name(arguments.out)
    machines = arguments.machine or [None] * len(arguments.folders)
    if len(machines) != len(arguments.folders):
        raise InputError("give --machine once for each result, or not at all")
    committee_page(list(map(audit, arguments.folders, machines))).write(arguments.out)
    return str(arguments.out)


def suite(arguments: argparse.Namespace) -> str:
    actions = {"list": list_cases, "plan": run, "run": run, "check": check, "report": report}
    actions |= {"accept": accept, "compare": compare}
    if arguments.action == "collect":
        return collect_folder(arguments.folder)
    try:
        return actions[arguments.action](arguments)
    except KeyboardInterrupt:
        if arguments.action in ("run", "accept"):
            note("the same command goes on from here; a scheduler's jobs have not been cancelled")
        raise
