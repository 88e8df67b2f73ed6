#!/bin/bash
# Knights Landing with its 16 GB of MCDRAM as NUMA node 1. From the project's root, after
# scripts/setup knl:
#   sbatch jobscripts/knl_flat.slurm APP DECK [OPTION...]
# Four ranks of 16 threads leave the other cores to the system. Sites name the features differently.
#SBATCH --job-name=knl_flat
#SBATCH --constraint=knl,quad,flat
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=64
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=00:30:00
set -euo pipefail
# shellcheck source=slurm_mpi.sh
source build-knl/share/ridgepoint/slurm_mpi.sh

# Slurm counts a core's four hardware threads. --membind ends a run that does not fit the MCDRAM;
# --preferred=1 would let it spill into the slower memory. --dry-run says how much it needs.
export OMP_NUM_THREADS=16 OMP_PLACES=cores OMP_PROC_BIND=spread
srun --cpus-per-task=64 --cpu-bind=cores --kill-on-bad-exit=1 --export=ALL \
  numactl --membind=1 "build-knl/bin/${1:?a miniapp}" "${@:2}"
