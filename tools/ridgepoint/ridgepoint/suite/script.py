"""The one job script that runs the whole suite. It is also meant to be read, and sent along."""

import shlex
from pathlib import Path

from ridgepoint.scheduling.script import (
    environment_lines,
    exported,
    note_job,
    script_head,
    thread_variables,
)
from ridgepoint.scheduling.site import Placement
from ridgepoint.suite.cases import CASES
from ridgepoint.suite.choices import Request
from ridgepoint.suite.plan import run_of

PROBE_SECONDS = 10

BODY = """
cd {folder} || exit 1
rm -f status
{note_job}
mkdir -p jobs && cp job.sh "jobs/${{job:-$$}}.sh"
trap 'exit 130' INT
trap 'exit 143' TERM
{environment}

# run FOLDER COMMAND...: a run that has ended keeps its verdict. One that was stopped starts again,
# because its time has to be that of the whole problem.
run() {{
  local out=$1
  shift
  if [[ -e $out.sha256 ]]; then return; fi
  timeout --foreground --verbose --kill-after=30 {minutes}m "$@" >"$out.log" 2>&1 </dev/null
  if grep -qsE '"status": *(0|3),' "$out/run.json"; then
    find "$out" "${{out%/*}}"/{{deck.yaml,plugin.so}} -type f -exec sha256sum {{}} + \\
      >"$out.partial" 2>/dev/null
    mv "$out.partial" "$out.sha256"
  elif ! grep -qsE '"status": *75,' "$out/run.json"; then
    sleep 2 # in which the signal that has ended the run may reach this script too
    mv "$out.log" "$out.crash_$(date +%Y%m%d_%H%M%S).log"
  fi
}}

{runs}
echo 0 >status.partial && mv status.partial status
"""


def launch(request: Request, program: str, placement: Placement, step: str) -> list[str]:
    site = request.site
    variables = thread_variables(site, placement)
    words = site.launch(placement, request.program(program), exported(site, variables), step)
    return ["env", *(f"{name}={value}" for name, value in variables.items()), *words]


def probe_placement(request: Request, placements: list[Placement]) -> Placement:
    """A rank for each GPU, or each core, that the cases use on a node."""
    if request.is_for_gpus:
        fullest = max(placements, key=lambda each: each.ranks_per_node)
        return Placement(fullest.ranks_per_node, fullest.threads, 1, fullest.ranks_per_node)
    cores = min(max(each.ranks_per_node * each.threads for each in placements), request.site.cores)
    return Placement(cores, 1, 1, cores)


def job_script(request: Request, folder: Path, measures_roofs: bool) -> str:
    plan, site = request.plan, request.site
    placements = {case: site.place(c.ranks, c.threads) for case, c in plan.choices.items()}
    probe = probe_placement(request, list(placements.values()))
    nodes = max(each.nodes for each in placements.values())
    allocation = max(placements.values(), key=lambda each: (each.nodes, each.ranks))
    if site.scheduler == "pbs":  # whose launchers start no more ranks on a node than the job has
        allocation = Placement(nodes * probe.ranks, probe.threads, nodes, probe.ranks)
    words = launch(request, "machine_probe", probe, "probe")
    words += ["--out=machine.json", f"--seconds={PROBE_SECONDS}", "--allow-busy"]
    limit = f"timeout --foreground --kill-after=30 {request.minutes}m"
    runs = []
    if measures_roofs:
        runs.append(f"[[ -e machine.json ]] || {limit} {shlex.join(words)} >machine.log 2>&1")
    for case, repeat in plan.runs:
        words = launch(request, CASES[case].app, placements[case], f"{case}_{repeat}")
        lines = [
            f"run {run_of(case, repeat)}",
            *map(shlex.join, (words, plan.arguments(case, repeat))),
        ]
        runs.append(" \\\n  ".join(lines))
    head = script_head(site, f"suite_{plan.size.name}", folder, allocation, request.minutes)
    return head + BODY.format(
        folder=shlex.quote(str(folder)),
        minutes=request.minutes,
        note_job=note_job(site),
        environment=environment_lines(site, request.program("machine_probe"), {}),
        runs="\n".join(runs),
    )
