#!/bin/bash
# The flagship as the study of IWAVE ran it: 192 ranks on 32 nodes. From the project's root:
#   sbatch jobscripts/seam_192.slurm
# If it stops at its time limit, submit it again, and it goes on from its checkpoint.
#SBATCH --job-name=seam_192
#SBATCH --nodes=32
#SBATCH --ntasks-per-node=6
#SBATCH --exclusive
#SBATCH --threads-per-core=1
#SBATCH --mem=0
#SBATCH --time=00:30:00
#SBATCH --signal=USR1@300
set -euo pipefail
# shellcheck source=slurm_mpi.sh
source build/share/ridgepoint/slurm_mpi.sh

out=runs/seam_192
restart=()
if [[ -e $out/checkpoint.h5 || -e $out/.ridgepoint.lock ]]; then restart=(--restart); fi

export OMP_NUM_THREADS=1
srun --threads-per-core=1 --cpu-bind=cores --kill-on-bad-exit=1 --export=ALL \
  build/bin/iwave_asg inputs/seam.yaml --trace --out "$out" "${restart[@]}"
build/bin/ridgepoint report "$out" --out "$out/report.html"
