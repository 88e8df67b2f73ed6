"""The job script of one point. It is also meant to be read, and submitted by hand."""

import math
import re
import shlex
from pathlib import Path

from ridgepoint.launcher import SHARED_CORES, share_folder
from ridgepoint.programs import description
from ridgepoint.studies.definition import Point, Study
from ridgepoint.studies.inputs import CHECKSUMS
from ridgepoint.studies.queue import tag_of
from ridgepoint.studies.site import Placement, Site

DEFAULT_MINUTES = 30
SUBMIT = {"slurm": ["sbatch", "--parsable"], "pbs": ["qsub"]}
JOB_NUMBER = {"local": "$$", "slurm": "${SLURM_JOB_ID:-}", "pbs": "${PBS_JOBID:-}"}

BODY = """
point={point}
cd "$point" || exit 1
if [[ $(cat status 2>/dev/null) == 0 ]]; then exit 0; fi # it has been submitted twice
rm -f status
job={job}
if [[ $(cut -d ';' -f 1 job.id 2>/dev/null) != "$job" && -n $job ]]; then echo "$job" >job.id; fi
{environment}

mode=--overwrite
if [[ -n $(find run -name checkpoint.h5 -o -name finished.h5 2>/dev/null) ]] &&
  ! grep -qs '^ "status": 0,' run/run.json; then
  mode=--restart
fi
record=$(cksum run/run.json 2>&1)
changed="the study's settings"
if grep -q {problem} ../../study.json &&
  changed=$(sha256sum --check --quiet ../../{checksums} 2>/dev/null); then
  (cd {folder} &&
    {command} \\
      "--out=$point/run" "$mode") >>run.log 2>&1
  status=$?
else
  echo "job.sh: error: an input has changed since this job was planned: $changed" >>run.log
  status=2
fi
# A launcher that ends the other ranks when the first exits may report their signal instead.
if [[ $(cksum run/run.json 2>&1) != "$record" ]] && grep -qs '^ "status": 75,' run/run.json; then
  status=75
fi

# 75 means that it has stopped with a checkpoint, so another job goes on from there.
{go_on}
echo "$status" >status.partial && mv status.partial status
exit "$status"
"""

GO_ON_HERE = 'if ((status == 75)); then exec bash "$point/job.sh"; fi'
GO_ON_IN_QUEUE = """if ((status == 75)) && {submit} job.sh >job.id.partial; then
  mv job.id.partial job.id
  exit 0
fi"""


def directives(site: Site, name: str, folder: Path, at: Placement, minutes: int) -> list[str]:
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", name)[:50]
    time = f"{minutes // 60:02}:{minutes % 60:02}:00"
    if site.scheduler == "slurm":
        lines = [f"--job-name={name}", f"--nodes={at.nodes}", f"--ntasks={at.ranks}"]
        lines += [f"--cpus-per-task={at.threads}", "--exclusive", f"--time={time}"]
        lines += ["--output=job.log", "--open-mode=append", *site.one_thread_a_core]
        memory = f"{site.memory_per_node}G" if site.memory_per_node else "0"  # which means all
        lines += [] if site.sets("--mem", "--mem-per-cpu", "--mem-per-gpu") else [f"--mem={memory}"]
        lines += [f"--account={site.account}"] if site.account else []
        lines += [f"--partition={site.queue}"] if site.queue else []
        return [f"#SBATCH {line}" for line in lines + site.directives]
    if site.scheduler == "pbs":
        chunk = f"ncpus={site.cores_per_node}:mpiprocs={at.ranks_per_node}:ompthreads={at.threads}"
        chunk += f":mem={site.memory_per_node}gb" if site.memory_per_node else ""
        lines = [
            f"-N {name}_{tag_of(folder)}",
            f"-l select={at.nodes}:{chunk}",
            "-l place=scatter:excl",
        ]
        lines += [f"-l walltime={time}", "-j oe", "-o job.log", "-V"]
        lines += [f"-A {site.account}"] if site.account else []
        lines += [f"-q {site.queue}"] if site.queue else []
        return [f"#PBS {line}" for line in lines + site.directives]
    return []


def job_script(
    study: Study, site: Site, point: Point, program: Path, folder: Path, problem: str
) -> str:
    """`problem` is the hash that study.json has."""
    placement = site.place(point.ranks, point.threads)
    minutes = study.minutes or DEFAULT_MINUTES
    options = study.options(point)
    limited = study.minutes or site.scheduler != "local"
    if (
        limited
        and "checkpoint.wall_limit" not in study.settings
        and description(program)["checkpoints"].flag()
    ):
        margin = min(max(6 * minutes, 120), 30 * minutes)  # seconds, to write the checkpoint
        options.append(f"--set=checkpoint.wall_limit={60 * minutes - margin:g}")
    variables = {"OMP_NUM_THREADS": str(point.threads)}
    if site.binding == "cores" and point.threads > 1:
        variables |= {"OMP_PROC_BIND": "true", "OMP_PLACES": "cores"}
    if site.scheduler == "local" and point.ranks * point.threads > site.cores:
        variables |= SHARED_CORES
    environment = [f"module load {shlex.join(site.modules)} || exit 1"] if site.modules else []
    environment += [
        f"export {k}={shlex.quote(v)}" for k, v in (variables | site.environment).items()
    ]
    environment += site.setup
    choose_mpi = share_folder(program) / "slurm_mpi.sh"
    if site.scheduler == "slurm" and choose_mpi.exists():
        environment.append(f"source {shlex.quote(str(choose_mpi))}")
    exported = re.findall(r"\bexport (\w+)", "\n".join(site.setup))
    exported = list(
        dict.fromkeys([*variables, *site.environment, *exported, "PATH", "LD_LIBRARY_PATH"])
    )
    words = [shlex.join(site.launch(placement, program, exported)), *map(shlex.quote, options)]
    submit = " ".join(SUBMIT.get(site.scheduler, []))
    head = ["#!/bin/bash -l" if site.modules else "#!/bin/bash"]
    head += directives(site, f"{study.app}_{point.name}", folder, placement, math.ceil(minutes))
    return "\n".join(head) + BODY.format(
        point=shlex.quote(str(folder)),
        environment="\n".join(environment),
        folder=shlex.quote(str(study.folder)),
        command=" \\\n      ".join(words),
        job=JOB_NUMBER[site.scheduler],
        checksums=CHECKSUMS,
        problem=problem,
        go_on=GO_ON_IN_QUEUE.format(submit=submit) if submit else GO_ON_HERE,
    )
