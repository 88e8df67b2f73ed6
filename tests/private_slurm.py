"""A Slurm of the tests' own, in a network namespace that has only its loopback."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from signal import SIGKILL

import pytest
from programs import environment

PROGRAMS = ["slurmctld", "slurmd", "sbatch", "munged", "mungekey", "unshare", "nsenter", "ip"]

# n1 and n2 run jobs, and have two hardware threads on each core. The others get none; they let
# scripts for large machines be checked.
CONFIGURATION = """
ClusterName=private
SlurmctldHost=localhost(127.0.0.2)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n/tmp
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
SlurmdTimeout=0
EnforcePartLimits=ALL
MpiDefault=none
NodeName=n[1-2] {here} CoresPerSocket=2 ThreadsPerCore=2 Port=17001-17002
NodeName=p[1-32] {here} CPUs=32 Port=17101-17132
NodeName=k1 {here} CoresPerSocket=68 ThreadsPerCore=4 Features=knl,quad,cache,flat Port=17201
PartitionName=pair Nodes=n[1-2] Default=YES
PartitionName=secret Nodes=n[1-2] Hidden=YES State=DOWN
PartitionName=paper Nodes=p[1-32],k1
"""
NODES = ["n1", "n2", "k1", *(f"p{number}" for number in range(1, 33))]
NODE = "RealMemory=1000 NodeHostname=localhost NodeAddr=127.0.0.2"


@dataclass
class Slurm:
    prefix: list[str]
    variables: dict[str, str]

    def run(self, *command, cwd=None):
        return subprocess.run(
            [*self.prefix, *map(str, command)],
            env=self.variables,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=1700,
        )


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"{what} did not happen"
        time.sleep(0.1)


def namespace_of(process):
    with suppress(OSError):
        return os.readlink(f"/proc/{process}/ns/net")


def end_processes_in(namespace):
    """Only this module's children are in it. A failed launch can leave a slurmstepd behind."""
    for process in Path("/proc").glob("[0-9]*"):
        if namespace_of(process.name) == namespace:
            with suppress(ProcessLookupError):
                os.kill(int(process.name), SIGKILL)


@contextmanager
def private_slurm():
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        pytest.skip(f"a private Slurm needs {', '.join(missing)}")
    if os.geteuid() != 0 or subprocess.run(["unshare", "--net", "true"]).returncode:
        pytest.skip("a private Slurm needs root, and a network namespace")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        folder.chmod(0o755)  # for a test that asks as another user
        for name in ("state", *(f"{node}/tmp" for node in NODES)):
            (folder / name).mkdir(parents=True)
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, here=NODE))
        log = stack.enter_context((folder / "log").open("w"))
        stack.callback(lambda: print((folder / "log").read_text()[-4000:]))
        variables = environment() | {
            "SLURM_CONF": str(folder / "slurm.conf"),
            "OMPI_MCA_btl": "self,tcp",
            "OMPI_MCA_btl_tcp_if_include": "lo",
            "OMPI_MCA_oob_tcp_if_include": "lo",
            "OMP_PROC_BIND": "false",
        }

        def start(*command):
            process = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        holder = start("unshare", "--net", "sleep", "infinity")
        wait_until(lambda: namespace_of(holder.pid) != namespace_of("self"), "the namespace")
        namespace = namespace_of(holder.pid)
        assert namespace
        stack.callback(end_processes_in, namespace)
        slurm = Slurm(["nsenter", f"--net=/proc/{holder.pid}/ns/net"], variables)
        for command in (
            ["ip", "link", "set", "lo", "up"],
            ["ip", "address", "add", "127.0.0.2/8", "dev", "lo"],
            ["mungekey", f"--keyfile={folder}/munge.key"],
        ):
            assert slurm.run(*command).returncode == 0, command
        files = {"key-file": "key", "socket": "socket", "pid-file": "pid", "seed-file": "seed"}
        options = [f"--{option}={folder}/munge.{suffix}" for option, suffix in files.items()]
        start(*slurm.prefix, "munged", "--foreground", "--force", *options)
        wait_until((folder / "munge.socket").exists, "munge's start")
        start(*slurm.prefix, "slurmctld", "-D")
        for node in NODES:
            start(*slurm.prefix, "slurmd", "-D", "-N", node)
        sinfo = "sinfo", "--noheader", "--format=%D %t"
        wait_until(lambda: slurm.run(*sinfo).stdout == f"{len(NODES)} idle\n", "Slurm's start")
        yield slurm
