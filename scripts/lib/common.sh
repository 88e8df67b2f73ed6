# shellcheck shell=bash
# What every script shares: the project's folders, messages and the MPI environment.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Kokkos builds, Python environments and the compile and lint caches live outside the
# checkout, so that they serve every clone and preset.
cache=${RIDGEPOINT_CACHE:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/ridgepoint}

export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache}
export CCACHE_BASEDIR=$root
export CCACHE_NOHASHDIR=1

if [[ $EUID -eq 0 ]]; then
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
fi

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# build_folder PRESET
build_folder() {
  if [[ $1 == default || $1 == native ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# python_environment NAME REQUIREMENTS_FILE: makes or updates the environment, and prints its folder.
python_environment() {
  local folder=$cache/venv-$1 requirements=$2
  if ! cmp -s "$requirements" "$folder/requirements.txt" || ! "$folder/bin/python" -c '' 2>/dev/null; then
    say "installing into $folder: $(grep -v '^#' "$requirements" | xargs)"
    python3 -m venv --clear "$folder" >&2 || die "python3 with its venv module is needed"
    "$folder/bin/pip" install --quiet -r "$requirements" >&2 || die "pip could not install $requirements"
    cp "$requirements" "$folder/requirements.txt"
  fi
  echo "$folder"
}

# show_help_if_asked "$@": the help is the comment at the top of the script.
show_help_if_asked() {
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    sed -n '2,/^[^#]/s/^# \?//p' "$root/scripts/$(basename "$0")"
    exit 0
  fi
}
