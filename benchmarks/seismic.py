"""The benchmarks of iwave_asg."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness import (
    BUILD,
    ROOT,
    Layout,
    Record,
    fom_of,
    in_turn,
    peer_process,
    print_rates,
    ratio,
    region_of,
    run_app,
    settings,
    spread,
    variant_names,
)
from ridgepoint.tables import format_count


def rate_of(deck: Path, layout: Layout, options: Sequence[str]) -> Callable[[], float]:
    return lambda: fom_of(run_app("iwave_asg", deck, layout, options))


def devito_command(record: Record, points: Sequence[int] = ()) -> list[object]:
    deck = record["deck"]
    peer = "devito_elastic.py" if deck.get("equation") == "elastic" else "devito_peer.py"
    return [
        *(sys.executable, Path(__file__).with_name(peer)),
        *("--points", *(points or deck["grid"]["points"]), "--spacing", *deck["grid"]["spacing"]),
        *("--order", deck["scheme"]["order"], "--steps", record["results"]["steps"]),
    ]


def devito(arguments: argparse.Namespace) -> None:
    """`tuned` beside Devito, on each number of cores and at each order."""
    for order in arguments.orders:
        options = settings({"scheme.order": order})
        record = run_app("iwave_asg", arguments.deck, Layout(), options)
        for cores in arguments.cores:
            with peer_process(devito_command(record), cores) as (description, time_devito):
                print(f"order {order}, {format_count(cores, 'core')}; {description}", flush=True)
                contenders = {"Devito": time_devito}
                for layout in dict.fromkeys([Layout(cores, 1), Layout(1, cores)]):
                    contenders[f"tuned, {layout}"] = rate_of(arguments.deck, layout, options)
                print_rates(in_turn(contenders, arguments.repeats), "Devito")


def elastic(arguments: argparse.Namespace) -> None:
    """The same for the elastic equation, and its memory."""
    record = run_app("iwave_asg", arguments.deck, Layout(), [])
    resident = record["memory"]["peak_rank_bytes"] / record["results"]["points"]
    print(f"{resident:.1f} resident bytes a point")
    devito(arguments)


def marmousi(arguments: argparse.Namespace) -> None:
    """A 2-D shot of 4 s, beside Devito on as many points without layers or receivers."""
    options = settings({"grid.dimensions": 2, "grid.points": [500, 1, 174], "time.end": 4})
    record = run_app("iwave_asg", arguments.deck, Layout(), options)
    seconds = []

    def rate() -> float:
        start = time.perf_counter()
        found = rate_of(arguments.deck, Layout(), options)()
        seconds.append(time.perf_counter() - start)
        return found

    with peer_process(devito_command(record, [540, 1, 194]), 1) as (description, time_devito):
        print(description, flush=True)
        print_rates(in_turn({"Devito": time_devito, "tuned": rate}, arguments.repeats), "Devito")
    print(f"the whole run, with MPI's start and the output: {spread(seconds)} s")


def ladder(arguments: argparse.Namespace) -> None:
    """Every variant against `reference`."""
    for order in arguments.orders:
        for cores in arguments.cores:
            print(f"order {order}, {Layout(1, cores)}", flush=True)
            options = settings({"scheme.order": order})
            contenders = {
                name: rate_of(arguments.deck, Layout(1, cores), [*options, "--variant", name])
                for name in variant_names("iwave_asg")
            }
            print_rates(in_turn(contenders, arguments.repeats), "reference")


def layers(arguments: argparse.Namespace) -> None:
    """The rate for each point with 20 points of PML on every face, against that with none."""
    for order in arguments.orders:
        for cores in arguments.cores:
            print(f"order {order}, {Layout(1, cores)}", flush=True)
            contenders = {
                name: rate_of(
                    arguments.deck,
                    Layout(1, cores),
                    settings({"scheme.order": order, "boundaries.pml_points": points}),
                )
                for name, points in (("no layers", 0), ("layers", 20))
            }
            print_rates(in_turn(contenders, arguments.repeats), "no layers")


def rate_of_copies(deck: Path, copies: int, options: Sequence[str]) -> float:
    """Of separate runs at the same time, which share only the hardware. The slowest one counts."""
    with ThreadPoolExecutor(copies) as pool:
        runs = [pool.submit(rate_of(deck, Layout(bound=False), options)) for _ in range(copies)]
        return copies * min(run.result() for run in runs)


def scaling(arguments: argparse.Namespace) -> None:
    """More cores against one: as ranks, as threads, and as separate runs for a ceiling."""
    for order in arguments.orders:
        print(f"order {order}", flush=True)
        layouts = [
            Layout(),
            *(each for n in arguments.cores for each in (Layout(n, 1), Layout(1, n))),
        ]
        options = settings({"scheme.order": order})
        contenders = {str(layout): rate_of(arguments.deck, layout, options) for layout in layouts}
        for n in set(arguments.cores) - {1}:
            contenders[f"{n} separate runs"] = partial(rate_of_copies, arguments.deck, n, options)
        rates = in_turn(contenders, arguments.repeats)
        print_rates(rates, str(Layout()))
        for layout in dict.fromkeys(layouts):
            if ceiling := rates.get(f"{layout.ranks * layout.threads} separate runs"):
                print(f"  {layout}: {ratio(rates[str(layout)], ceiling)} of the separate runs")


def seconds_in(record: Record, path: str) -> float:
    return float(region_of(record, path)["seconds"]["mean"])


def halos(arguments: argparse.Namespace) -> None:
    """Blocking against overlapped halos: the rate, and the share of the loop spent waiting."""
    ranks = max(arguments.cores)
    for order in arguments.orders:
        print(f"order {order}, {Layout(ranks)}, {arguments.variant}", flush=True)
        records = in_turn(
            {
                halo: partial(
                    run_app,
                    "iwave_asg",
                    arguments.deck,
                    Layout(ranks),
                    [
                        f"--variant={arguments.variant}",
                        *settings({"scheme.order": order, "parallel.halo": halo}),
                    ],
                )
                for halo in ("blocking", "overlapped")
            },
            arguments.repeats,
        )
        print_rates({halo: [fom_of(r) for r in runs] for halo, runs in records.items()}, "blocking")
        for halo, runs in records.items():
            shares = [100 * seconds_in(r, "step/halo/wait") / seconds_in(r, "step") for r in runs]
            print(f"  {halo}: waiting for {spread(shares, 1)} % of the loop")


def reading(arguments: argparse.Namespace) -> None:
    """Read-and-broadcast against parallel input, on the flagship's 1.6 GB model in HDF5."""
    deck = ROOT / "inputs/seam.yaml"
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        file = {"file": f"{folder}/seam.h5"}
        subprocess.run(
            [BUILD / "bin/iwave_model", deck, file["file"]], check=True, stdout=subprocess.DEVNULL
        )

        def seconds(read: str) -> float:
            model = json.dumps({"velocity": file, "density": file, "read": read})
            record = run_app(
                "iwave_asg",
                deck,
                Layout(arguments.ranks),
                settings({"model": model, "time.steps": 1}),
            )
            return seconds_in(record, "setup/model/read")

        times = in_turn(
            {read: partial(seconds, read) for read in ("broadcast", "parallel")}, arguments.repeats
        )
    for read, values in times.items():
        print(f"{read}, {arguments.ranks} ranks: {spread(values)} s")
    print(f"parallel is {ratio(times['broadcast'], times['parallel'])} times as fast")


def flagship(_: argparse.Namespace) -> None:
    """Ten steps of inputs/seam.yaml on 192 ranks and on 2. It needs about 13 GB."""
    agree = True
    # In ten steps the shot has not left its rank. Noise puts every halo to the test.
    for initial in ("zero", "noise"):
        checksums = set()
        for ranks in (192, 2):
            options = settings({"time.steps": 10, "initial": initial})
            record = run_app("iwave_asg", ROOT / "inputs/seam.yaml", Layout(ranks), options)
            results, memory = record["results"], record["memory"]["peak_total_bytes"]
            modelled = math.prod(record["deck"]["grid"]["points"])
            checksums.add(results["checksum"])
            print(
                f"initial {initial}, {ranks} ranks: checksum {results['checksum']}; resident "
                f"{memory / 1e9:.2f} GB, {memory / results['points']:.1f} B for each of "
                f"{results['points']} points, of which {modelled} are the model's",
                flush=True,
            )
        agree &= len(checksums) == 1
    if not agree:
        sys.exit("the checksums differ")


def regions(_: argparse.Namespace) -> None:
    """The cost of a region, and what all of them add to inputs/seam_small.yaml on two ranks."""
    cost = float(subprocess.check_output([BUILD / "benchmarks/region_cost"]))
    record = run_app("iwave_asg", ROOT / "inputs/seam_small.yaml", Layout(2))
    calls = sum(region["calls"] for region in record["regions"])
    share = calls * cost / record["results"]["loop_seconds"]
    print(f"a region costs {cost * 1e9:.0f} ns; {calls} of them are {share:.4%} of the time loop")
