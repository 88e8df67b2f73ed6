"""Run records with times that a test chooses."""

import json


def write_record(folder, seconds, ranks=1, steps=100, variant="fast", flops=None, **changes):
    """`seconds` has the time of each region inside the main loop."""
    times = {"step": sum(seconds.values())} | {f"step/{name}": t for name, t in seconds.items()}
    regions = [
        {"path": path, "calls": steps, "seconds": dict.fromkeys(("min", "mean", "max"), time)}
        for path, time in times.items()
    ]
    for region in regions if flops else []:
        region["flops"] = flops.get(region["path"].removeprefix("step/"), 0)
    if flops:
        regions[0]["flops"] = sum(flops.values())
    record = {
        "format": 1,
        "app": "iwave_asg",
        "variant": variant,
        "ranks": ranks,
        "threads": 1,
        "deck": {"time": {"steps": steps}},
        "build": {},
        "machine": {"binding": {}},
        "fom": {"value": 1e6 * steps / times["step"], "unit": "points/s"},
        "results": {},
        "regions": regions,
    }
    folder.mkdir(parents=True)
    (folder / "run.json").write_text(json.dumps(record | changes))
    return folder
