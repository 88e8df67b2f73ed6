"""The action `accept`: the suite on each node by itself, to find the slow and the wrong ones."""

import argparse
import json
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ridgepoint.errors import CheckFailed, InputError
from ridgepoint.files import read_json, read_text, write_whole
from ridgepoint.reports.page import Page
from ridgepoint.scheduling import jobs
from ridgepoint.scheduling.lock import locked
from ridgepoint.scheduling.queue import ask
from ridgepoint.scheduling.site import Site, one_of, read_site
from ridgepoint.suite import running
from ridgepoint.suite.choices import Request, read_request
from ridgepoint.suite.nodes import (
    HOST,
    NODE_LIST,
    Node,
    judge,
    median_node_seconds,
    node_names,
    read_nodes,
)
from ridgepoint.suite.plan import FORMAT
from ridgepoint.tables import Cell, format_count, percent, printable, table

TOLERANCE = 0.1
MOST_LISTED = 20  # nodes that have passed, in the terminal


def chosen_nodes(arguments: argparse.Namespace, site: Site) -> list[str]:
    if arguments.nodes_file:
        lines = read_text(arguments.nodes_file, 10**7).splitlines()
        names = [words[0] for line in lines if (words := line.partition("#")[0].split())]
    elif arguments.nodes and site.scheduler == "slurm":
        names = ask(["scontrol", "show", "hostnames", arguments.nodes]).split()
    elif arguments.nodes:
        names = arguments.nodes.replace(",", " ").split()
    elif site.scheduler == "slurm" and site.queue:
        listing = ["sinfo", "--Node", "--noheader", "--format=%N", f"--partition={site.queue}"]
        names = ask(listing).split()
    else:
        names = []
    if not names:
        raise InputError(
            "there are no nodes to test; give --nodes or --nodes-file, or a Slurm site file whose "
            "'queue' has some"
        )
    if odd := [name for name in names if not HOST.fullmatch(name)]:
        raise InputError(
            f"'{printable(odd[0][:60])}' is not the name of a node; only --nodes under Slurm "
            "takes ranges"
        )
    return list(dict.fromkeys(names))


def require_one_node(request: Request) -> None:
    site = request.site
    if site.scheduler == "local" and site.launcher and "{host}" not in " ".join(site.launcher):
        raise InputError(
            "the site file's launcher needs the field {host}, to start a run on a node"
        )
    for case, choice in request.plan.choices.items():
        if site.place(choice.ranks, choice.threads).nodes > 1:
            raise InputError(f"the case {case} would take several nodes; give it fewer ranks")


def start_all(scheduler: str, folders: list[Path], at_once: int) -> list[str]:
    """Returns the scheduler's refusals. One node that is refused does not stop the others."""

    def start(folder: Path) -> str:
        print(f"starting {folder.name}", file=sys.stderr, flush=True)
        try:
            jobs.start(scheduler, folder)
        except InputError as error:
            write_whole(folder / "job.log", str(error).encode(errors="replace"))
            return f"{folder.name}: {error}"
        return ""

    pool = ThreadPoolExecutor(at_once if scheduler == "local" else 1)
    try:
        return list(filter(None, pool.map(start, folders)))
    finally:
        pool.shutdown(cancel_futures=True)


def nodes_page(nodes: list[Node], ending: str) -> Page:
    usual = median_node_seconds(nodes)
    page = Page("Ridgepoint acceptance test", ending)
    if failed := [node for node in nodes if node.reasons]:
        page.section("Nodes to look at")
        reasons: list[list[Cell]] = [[n.name, n.verdict, "; ".join(n.reasons)] for n in failed]
        page.table("failed", ["node", "verdict", "why"], reasons, 3)
    page.section("All nodes")
    page.text("Each entry is the node's median time, less that of the median node, in per cent.")
    rows: list[list[Cell]] = []
    for node in nodes:
        medians = {case: statistics.median(times) for case, times in node.times.items()}
        excess = [percent(medians[c] / usual[c] - 1, "+") if c in medians else None for c in usual]
        rows.append([node.name, node.verdict, node.score, *excess])
    page.table("nodes", ["node", "verdict", "score", *usual], rows, 2)
    page.heading("The median node's seconds")
    page.table("median node", list(usual), [list(usual.values())], 0)
    return page


def collect_nodes(folder: Path) -> str:
    nodes = read_nodes(folder)
    listing = read_json(folder / NODE_LIST)
    tolerance = listing["tolerance"].positive()
    unfinished = {folder / "nodes" / node.name: node for node in nodes if node.unfinished}
    scheduler = one_of(listing["scheduler"], ["local", "slurm", "pbs"])
    for place, trouble in running.job_troubles(scheduler, list(unfinished)).items():
        unfinished[place].unfinished.insert(0, trouble)
    judge(nodes, tolerance)
    failed = [node for node in nodes if node.reasons]
    entries = [
        {"name": n.name, "verdict": n.verdict, "reasons": n.reasons, "score": n.score}
        | {"seconds": n.times}
        for n in nodes
    ]
    record = {"kind": "ridgepoint acceptance", "format": FORMAT, "tolerance": tolerance}
    record |= {"passed": not failed, "nodes": entries}
    write_whole(folder / "acceptance.json", json.dumps(record, indent=1).encode())
    ending = f"{len(nodes) - len(failed)} of {format_count(len(nodes), 'node')} passed"
    size = next((node.size for node in nodes if node.size), "")
    subtitle = f"{ending}, at the size {size} with a tolerance of {percent(tolerance)}."
    nodes_page(nodes, f"{subtitle} Each node's files are in nodes/NAME.").write(
        folder / "report.html"
    )
    rows: list[list[Cell]] = [
        [node.name, node.verdict, printable(node.reasons[0]) if node.reasons else "", node.score]
        for node in (nodes if len(nodes) <= MOST_LISTED else failed)
    ]
    lines = [table(["node", "verdict", "first reason", "score"], rows, names=3), ending]
    text = "\n".join([*lines, str(folder / "acceptance.json"), str(folder / "report.html")])
    if failed:
        raise CheckFailed(text)
    return text


def accept(arguments: argparse.Namespace) -> str:
    site, out = read_site(arguments.site), arguments.out.absolute()
    names = chosen_nodes(arguments, site)
    request = read_request(arguments, replace(site, host=names[0]))
    require_one_node(request)
    running.require_memory(request)
    running.require_own_folder(out, NODE_LIST)
    running.dry_runs(request)
    out.mkdir(parents=True, exist_ok=True)
    folders = [out / "nodes" / name for name in names]
    with locked(out, "suite"):
        known = node_names(out) if (out / NODE_LIST).exists() else []
        active, waiting = running.active_jobs(site.scheduler, folders), []
        # An earlier node goes first, so that a changed plan is refused before anything is added.
        for folder in sorted(folders, key=lambda each: each.name not in known):
            own = replace(request, site=replace(site, host=folder.name))
            own = replace(own, plan=replace(own.plan, name=folder.name))
            if known and folder.name not in known:
                running.plan_to_continue(own.plan, out / "nodes" / known[0], is_active=False)
            plan = running.prepare(own, folder, folder in active)
            waiting += [folder] if folder not in active and running.has_work(plan, folder) else []
        tolerance = read_json(out / NODE_LIST)["tolerance"].positive() if known else TOLERANCE
        listing = {
            "format": FORMAT,
            "scheduler": site.scheduler,
            "tolerance": arguments.tolerance / 100 if arguments.tolerance else tolerance,
            "nodes": list(dict.fromkeys(known + names)),
        }
        write_whole(out / NODE_LIST, json.dumps(listing, indent=1).encode())
        refusals = start_all(site.scheduler, waiting, arguments.at_once)
    if not arguments.wait and site.scheduler != "local":
        if refusals:
            raise CheckFailed(
                "\n".join(
                    [f"the scheduler refused {format_count(len(refusals), 'job')}:", *refusals]
                )
            )
        return f"The jobs are submitted. 'ridgepoint suite collect {out}' judges the nodes."
    jobs.wait(lambda: bool(running.active_jobs(site.scheduler, folders)))
    return collect_nodes(out)
