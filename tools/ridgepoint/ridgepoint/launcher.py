"""The MPI launcher that the miniapps were built for, and all that differs between launchers."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# How each family of launchers gives every rank its own cores, or none. It is known by a word that
# its --version prints. `cores` and `none` are for one node; the others spread ranks over nodes.
OPEN_MPI = {
    "cores": "--map-by slot:PE={threads}",
    "none": "--bind-to none --oversubscribe",
    "spread cores": "--map-by ppr:{ranks_per_node}:node:PE={threads}",
    "spread none": "--map-by ppr:{ranks_per_node}:node --bind-to none",
    "host": "--host {host}:{cores}",
    "export": "-x",  # Hydra passes on every variable by itself
}
HYDRA = {
    "cores": "-bind-to core:{threads}",
    "none": "-bind-to none",
    "spread cores": "-ppn {ranks_per_node} -bind-to core:{threads}",
    "spread none": "-ppn {ranks_per_node} -bind-to none",
    "host": "-hosts {host}",
}
FAMILIES = {"Open MPI": OPEN_MPI, "OpenRTE": OPEN_MPI, "HYDRA": HYDRA}

AS_ROOT = (
    "Open MPI refuses to run as root unless OMPI_ALLOW_RUN_AS_ROOT=1 and "
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 are set"
)


@dataclass(frozen=True)
class Launcher:
    words: tuple[str, ...]  # the program and its flags, up to the number of ranks

    def start(self, ranks: int) -> list[str]:
        return [*self.words, str(ranks)]

    def place(self, ranks: int, threads: int, bound: bool, ranks_per_node: int = 0) -> list[str]:
        """Like start(), with the binding. A launcher of an unknown family keeps its defaults."""
        case = ("spread " if ranks_per_node else "") + ("cores" if bound else "none")
        flags = family_of(self.words[0]).get(case, "")
        filled = flags.format(threads=threads, ranks_per_node=ranks_per_node)
        return self.start(ranks) + filled.split()

    def on_host(self, host: str, cores: int) -> list[str]:
        """The flags that put all ranks there. MPI's standard suggests -host."""
        flags = family_of(self.words[0]).get("host", "-host {host}")
        return flags.format(host=host, cores=cores).split()

    def export(self, variables: list[str]) -> list[str]:
        """The flags that pass those on to other nodes."""
        flag = family_of(self.words[0]).get("export")
        return [word for name in variables for word in (flag, name)] if flag else []


@cache
def family_of(program: str) -> dict[str, str]:
    version = subprocess.run(
        [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    ).stdout
    return next((flags for word, flags in FAMILIES.items() if word in version), {})


def share_folder(program: Path) -> Path:
    return program.resolve().parent.parent / "share/ridgepoint"


def find_launcher(program: Path) -> Launcher:
    """The one that CMake found for `program`, or on a machine without it, the one on PATH."""
    file = share_folder(program) / "launcher"
    words = file.read_text().splitlines() if file.exists() else []
    return Launcher(tuple(words) if words and shutil.which(words[0]) else ("mpiexec", "-n"))


def one_node_environment(scratch: str) -> dict[str, str]:
    """For short, unbound runs on this node alone. Each MPI ignores the others' variables."""
    # The search for devices takes 0.2 s on a virtual machine. But once hwloc is given a list of
    # components, it ignores a topology that the user has chosen, as with HWLOC_XMLFILE.
    user_steers_hwloc = any(name.startswith("HWLOC_") for name in os.environ)
    hwloc = {} if user_steers_hwloc else {"HWLOC_COMPONENTS": "-pci,-linux:pci,-linux:io"}
    return hwloc | {
        # Without these, Open MPI spends most of a short run looking for networks and for a daemon.
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_ess_singleton_isolated": "1",
        "OMPI_MCA_odls_base_sigkill_timeout": "0",
        "OMPI_MCA_orte_tmpdir_base": scratch,  # or runs that start together would share one
        # Open MPI 4 and 5 bind ranks, and refuse more of them than cores. MPICH does neither.
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "OMPI_MCA_hwloc_base_binding_policy": "none",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        "PRTE_MCA_hwloc_default_binding_policy": "none",
    }


# For runs with more ranks or threads than cores: whoever waits gives up the core.
SHARED_CORES = {
    "OMP_WAIT_POLICY": "passive",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE": "1",
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT": "100",
}
