"""The command `forecast`: a step's time on many ranks, from the loads that a miniapp gives."""

import argparse
import json
import math
import re
from dataclasses import dataclass
from typing import Any

from ridgepoint.errors import InputError
from ridgepoint.files import read_json
from ridgepoint.models.machine import read_machine
from ridgepoint.programs import dry_run, find_program
from ridgepoint.reports.run_record import RunRecord, read_only_run
from ridgepoint.tables import Cell, format_count, percent, table

Load = dict[str, Any]  # a row of a miniapp's --loads

PROBE_BYTES = 4 << 20  # of the message that gives a machine file its bandwidth
MOST_HANDSHAKE = 0.9  # of that message's time
PACKING_SECONDS_A_BYTE = 2.5e-10  # two copies through memory, if the sample has sent too little
LEAST_BYTES_SAMPLED = 1e4  # in a mean message


@dataclass(frozen=True)
class Network:
    latency: float  # s
    bandwidth: float  # B/s, of a node
    eager_bytes: float
    ranks_on_a_node: int
    source: str

    def seconds(self, messages: dict[str, float], ranks: int) -> float:
        """Of one round. A long message first asks for leave to be sent, which is two more trips.
        A node's n ranks form a block, so n^(2/3) ranks' messages share its link."""
        trips = 3 if messages["longest"] > self.eager_bytes else 1
        sharers = self.ranks_on_a_node ** (2 / 3) if ranks > self.ranks_on_a_node else 1
        return float(trips * self.latency + messages["bytes"] * sharers / self.bandwidth)


@dataclass(frozen=True)
class Core:
    """One rank's seconds, from the sample run."""

    unit: float  # for a unit of work in a large subdomain
    byte: float  # to pack and send one, and to unpack another


def core_of(run: RunRecord) -> Core:
    seconds = {kind: mean * run.ranks for kind, mean in run.kinds().items()}
    sent, messages = (run.main.item[key].number(0) for key in ("mpi_bytes", "mpi_messages"))
    has_sent = sent > LEAST_BYTES_SAMPLED * messages
    return Core(
        seconds["compute"] / run.work / run.record["results"]["relative_cost"].positive(1),
        seconds["communication"] / sent if has_sent else PACKING_SECONDS_A_BYTE,
    )


def without_handshake(gbs: float, latency_us: float) -> float:
    """The probe's time for its long message includes three trips. If it is little else, what
    remains is noise, and the measured bandwidth has to do."""
    share = 3e3 * latency_us * gbs / PROBE_BYTES
    return gbs / (1 - share) if share < MOST_HANDSHAKE else gbs


def read_network(arguments: argparse.Namespace, threads: int) -> Network:
    machine = read_machine(arguments.machine)
    top = read_json(arguments.machine)
    mpi = top["mpi"].entries()
    if not all(getattr(arguments, key) or mpi.get(key) for key in ("latency_us", "bandwidth_gbs")):
        raise top.error(
            "this machine file has no MPI latency and bandwidth; give --latency-us and "
            "--bandwidth-gbs"
        )
    latency_us = arguments.latency_us or mpi["latency_us"].positive()
    gbs = arguments.bandwidth_gbs or mpi["bandwidth_gbs"].positive()
    source = "as given"
    if not (arguments.latency_us and arguments.bandwidth_gbs):
        source = f"from {machine}, between {top['mpi']['between'].text('two ranks')}"
    if not arguments.bandwidth_gbs and mpi.get("latency_us"):
        source += f", which has {gbs:.3g} GB/s with the latency included"
        gbs = without_handshake(gbs, mpi["latency_us"].positive())
    return Network(
        1e-6 * latency_us,
        1e9 * gbs,
        1024 * arguments.eager_kb,
        arguments.ranks_per_node or max(machine.cores // threads, 1),
        f"{latency_us:g} us and {gbs:.3g} GB/s, {source}",
    )


def seconds_of(load: Load, ranks: int, core: Core, network: Network) -> tuple[float, float]:
    """A rank's computation in a step, and the communication that this does not hide."""
    computing = core.unit * load["work"] * load["relative_cost"]
    waiting = load["reductions"] * math.ceil(math.log2(ranks)) * network.latency + sum(
        each["times"] * max(network.seconds(each, ranks) - each["overlap"] * computing, 0)
        for each in load["rounds"]
    )
    return computing, core.byte * load["bytes"] + waiting


def one_count(loads: list[Load], core: Core, network: Network) -> dict[str, Any]:
    """The slowest rank sets the pace."""
    ranks = sum(load["ranks"] for load in loads)
    totals = {
        key: sum(load["ranks"] * load[key] for load in loads)
        for key in ("work", "messages", "bytes")
    }
    if not totals["work"]:
        raise InputError("the deck gives the ranks no work, so there is nothing to forecast")
    computing, sending = max((seconds_of(load, ranks, core, network) for load in loads), key=sum)
    return totals | {
        "step_seconds": computing + sending,
        "imbalance": max(load["work"] for load in loads) * ranks / totals["work"],
        "message_share": sending / (computing + sending),
        "efficiency": core.unit * totals["work"] / ranks / (computing + sending),
        "estimated": any(load["estimated"] for load in loads),
    }


def caveats(run: RunRecord, core: Core, network: Network, estimated: bool) -> list[str]:
    return [
        f"A unit of work takes {1e9 * core.unit:.3g} ns, as measured in {run.folder}.",
        *([f"That is not reliable, because {run.disturbance}."] if run.disturbance else []),
        f"It holds only for the variant {run.variant}, with that run's order and precision.",
        f"Network latency and bandwidth: {network.source}. "
        f"A node has {format_count(network.ranks_on_a_node, 'rank')}.",
        *(
            ["The ranks' work and messages are estimated, as if evenly spread."]
            if estimated
            else []
        ),
        "The model ignores contention in the network, noise, and subdomains that fit in a cache.",
    ]


def forecast(arguments: argparse.Namespace) -> str:
    program = find_program(arguments.app)
    run = read_only_run(arguments.run)
    if run.app != program.name or not run.work:
        raise InputError(f"--run needs a run of {program.name} that took at least one step")
    if own := [w for w in arguments.options if re.match("--(ranks|weak|run|variant)(=|$)", w)]:
        raise InputError(
            f"{own[0]} cannot be passed to the miniapp; put the options of 'forecast' before APP, "
            "and choose the variant through the sample run (--run)"
        )
    core, network = core_of(run), read_network(arguments, run.threads)
    command = [str(program), f"--variant={run.variant}", *arguments.options, "--loads"]
    results = []
    for ranks in arguments.ranks:
        try:
            growth = [f"--grow={ranks}"] if arguments.weak else []
            loads = json.loads(dry_run(command + growth, ranks))["loads"]
            results.append({"ranks": ranks} | one_count(loads, core, network))
        except InputError as error:
            results.append({"ranks": ranks, "refused": str(error)})
    if all("refused" in result for result in results):
        raise InputError(results[0]["refused"])
    notes = caveats(run, core, network, any(r.get("estimated") for r in results))
    if arguments.json:
        whole = {"forecast": True, "network": network.source, "caveats": notes, "counts": results}
        return json.dumps(whole, indent=1)
    rows: list[list[Cell]] = [
        [
            *(result[key] for key in ("ranks", "step_seconds")),
            *(percent(result[key]) for key in ("efficiency", "message_share")),
            *(result[key] for key in ("imbalance", "messages")),
            result["bytes"] / 1e6,
        ]
        for result in results
        if "refused" not in result
    ]
    heading = [
        "ranks",
        "time/step (s)",
        "efficiency",
        "time in messages",
        "max/mean work",
        "messages/step",
        "MB/step",
    ]
    return "\n".join(
        [
            f"FORECAST, not a measurement: {'weak' if arguments.weak else 'strong'} scaling of "
            f"{run.app}, with {format_count(run.threads, 'thread')} per rank.",
            *notes,
            "",
            table(heading, rows, names=0),
            *(
                f"No forecast for {r['ranks']} ranks: {r['refused']}"
                for r in results
                if "refused" in r
            ),
        ]
    )
