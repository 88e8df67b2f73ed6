#!/bin/bash
# Knights Landing with its MCDRAM as a cache, which needs no memory binding. From the project's root,
# after scripts/setup knl:
#   sbatch jobscripts/knl_cache.slurm APP DECK [OPTION...]
# Four ranks of 16 threads leave the other cores to the system. Sites name the features differently.
#SBATCH --job-name=knl_cache
#SBATCH --constraint=knl,quad,cache
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=64
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=00:30:00
set -euo pipefail
# shellcheck source=slurm_mpi.sh
source build-knl/share/ridgepoint/slurm_mpi.sh

# Slurm counts a core's four hardware threads.
export OMP_NUM_THREADS=16 OMP_PLACES=cores OMP_PROC_BIND=spread
srun --cpus-per-task=64 --cpu-bind=cores --kill-on-bad-exit=1 --export=ALL \
  "build-knl/bin/${1:?a miniapp}" "${@:2}"
