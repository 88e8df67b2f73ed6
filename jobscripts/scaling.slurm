#!/bin/bash
# A scaling study of any miniapp inside one allocation. From the project's root:
#   sbatch --nodes=8 jobscripts/scaling.slurm strong|weak|hybrid APP DECK [OPTION...]
# strong and weak double the ranks until the nodes are full; for weak, the deck is one core's share.
# hybrid keeps the nodes full, and doubles the threads of a rank.
#SBATCH --job-name=scaling
#SBATCH --exclusive
#SBATCH --threads-per-core=1
#SBATCH --mem=0
#SBATCH --time=02:00:00
set -euo pipefail
# shellcheck source=slurm_mpi.sh
source build/share/ridgepoint/slurm_mpi.sh

kind=${1:?strong, weak or hybrid} app=${2:?a miniapp} deck=${3:?its deck}
options=("${@:4}")
out=runs/${app}_${kind}_$SLURM_JOB_ID
# Slurm's CPUs may be hardware threads, so the cores are counted from its description of this node.
node=$(scontrol --oneliner show node "$SLURMD_NODENAME")
[[ $node =~ CoresPerSocket=([0-9]+).*\ Sockets=([0-9]+) ]]
per_node=${CORES_PER_NODE:-$((BASH_REMATCH[1] * BASH_REMATCH[2]))}
cores=$((SLURM_JOB_NUM_NODES * per_node))

# point RANKS THREADS [OPTION...]
point() {
  local nodes=$((($1 * $2 + per_node - 1) / per_node))
  OMP_NUM_THREADS=$2 OMP_PROC_BIND=${OMP_PROC_BIND:-true} \
    srun --nodes="$nodes" --ntasks="$1" --cpus-per-task="$2" --threads-per-core=1 \
    --cpu-bind=cores --kill-on-bad-exit=1 --export=ALL \
    "build/bin/$app" "$deck" --out "$out/$1x$2" "${options[@]}" "${@:3}"
}

doublings=()
for ((n = 1; n < cores; n *= 2)); do doublings+=("$n"); done

case $kind in
  strong) for n in "${doublings[@]}" "$cores"; do point "$n" 1; done ;;
  weak) for n in "${doublings[@]}" "$cores"; do point "$n" 1 --grow "$n"; done ;;
  hybrid) for ((n = 1; per_node % n == 0; n *= 2)); do point $((cores / n)) "$n"; done ;;
  *) echo "the first argument is strong, weak or hybrid, not '$kind'" >&2 && exit 2 ;;
esac
build/bin/ridgepoint report "$out" --out "$out/report.html"
