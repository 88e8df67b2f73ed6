# shellcheck shell=bash
# Job scripts source the copy of this file in a build's share/ridgepoint. It tells srun how to talk
# to the MPI library of that build. With a site's wrong default, every rank would run alone.
# A SLURM_MPI_TYPE that is already set wins, and any other MPI, such as Cray's, keeps the default.

case $("$(head -n 1 "${BASH_SOURCE[0]%/*}/launcher")" --version 2>&1) in
  *'Open MPI'* | *OpenRTE*) interfaces=(pmix pmi2) ;;
  *HYDRA*) interfaces=(pmi2) ;;
  *) interfaces=('') ;;
esac
for interface in "${interfaces[@]}"; do
  if [[ -n $interface && -z ${SLURM_MPI_TYPE:-} && $(srun --mpi=list 2>&1) == *"$interface"* ]]; then
    export SLURM_MPI_TYPE=$interface
  fi
done
