"""What every job script has: its directives, its environment and the note of its number."""

import re
import shlex
from pathlib import Path

from ridgepoint.launcher import SHARED_CORES, share_folder
from ridgepoint.scheduling.queue import tag_of
from ridgepoint.scheduling.site import Placement, Site

SUBMIT = {"slurm": ["sbatch", "--parsable"], "pbs": ["qsub"]}
JOB_NUMBER = {"local": "$$", "slurm": "${SLURM_JOB_ID:-}", "pbs": "${PBS_JOBID:-}"}

# For a script that was submitted by hand, or by the job before it.
NOTE_JOB = """job={job}
if [[ $(cut -d ';' -f 1 job.id 2>/dev/null) != "$job" && -n $job ]]; then echo "$job" >job.id; fi"""


def directives(site: Site, name: str, folder: Path, at: Placement, minutes: int) -> list[str]:
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", name)[:50]
    time = f"{minutes // 60:02}:{minutes % 60:02}:00"
    if site.scheduler == "slurm":
        lines = [f"--job-name={name}", f"--nodes={at.nodes}", f"--ntasks={at.ranks}"]
        lines += [f"--cpus-per-task={at.threads}", "--exclusive", f"--time={time}"]
        lines += ["--output=job.log", "--open-mode=append", *site.one_thread_a_core]
        memory = f"{site.memory_per_node}G" if site.memory_per_node else "0"  # which means all
        lines += [] if site.sets("--mem", "--mem-per-cpu", "--mem-per-gpu") else [f"--mem={memory}"]
        lines += [f"--gpus-per-node={site.gpus_per_node}"] if site.gpus_per_node else []
        lines += [f"--nodelist={site.host}"] if site.host else []
        lines += [f"--account={site.account}"] if site.account else []
        lines += [f"--partition={site.queue}"] if site.queue else []
        return [f"#SBATCH {line}" for line in lines + site.directives]
    if site.scheduler == "pbs":
        chunk = f"ncpus={site.cores_per_node}:mpiprocs={at.ranks_per_node}:ompthreads={at.threads}"
        chunk += f":mem={site.memory_per_node}gb" if site.memory_per_node else ""
        chunk += f":ngpus={site.gpus_per_node}" if site.gpus_per_node else ""
        chunk += f":host={site.host}" if site.host else ""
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


def script_head(site: Site, name: str, folder: Path, at: Placement, minutes: int) -> str:
    shell = "#!/bin/bash -l" if site.modules else "#!/bin/bash"
    return "\n".join([shell, *directives(site, name, folder, at, minutes)])


def note_job(site: Site) -> str:
    return NOTE_JOB.format(job=JOB_NUMBER[site.scheduler])


def thread_variables(site: Site, placement: Placement) -> dict[str, str]:
    """Without those that the site file sets itself."""
    variables = {"OMP_NUM_THREADS": str(placement.threads)}
    if site.binding == "cores" and placement.threads > 1:
        variables |= {"OMP_PROC_BIND": "true", "OMP_PLACES": "cores"}
    if site.scheduler == "local" and placement.ranks * placement.threads > site.cores:
        variables |= SHARED_CORES
    return {name: value for name, value in variables.items() if name not in site.environment}


def environment_lines(site: Site, program: Path, variables: dict[str, str]) -> str:
    lines = [f"module load {shlex.join(site.modules)} || exit 1"] if site.modules else []
    lines += [f"export {k}={shlex.quote(v)}" for k, v in (variables | site.environment).items()]
    lines += site.setup
    choose_mpi = share_folder(program) / "slurm_mpi.sh"
    if site.scheduler == "slurm" and choose_mpi.exists():
        lines.append(f"source {shlex.quote(str(choose_mpi))}")
    return "\n".join(lines)


def exported(site: Site, variables: dict[str, str]) -> list[str]:
    """The variables that ranks on other nodes need."""
    by_setup = re.findall(r"\bexport (\w+)", "\n".join(site.setup))
    names = [*variables, *site.environment, *by_setup, "PATH", "LD_LIBRARY_PATH"]
    return list(dict.fromkeys(names))
