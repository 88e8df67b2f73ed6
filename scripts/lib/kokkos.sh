# shellcheck shell=bash
# Builds Kokkos with OpenMP from the distribution's source package. Debian's own binary has the
# Serial back end only.
# shellcheck disable=SC2154  # cache comes from common.sh

kokkos_archive=trilinos_13.2.0.orig.tar.gz
kokkos_archive_sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90

# download_source_package NAME FOLDER: uses private apt lists, so it needs no root and changes
# nothing in the system.
download_source_package() {
  local name=$1 folder=$2 os_id
  os_id=$(sed -n 's/^ID=//p' /etc/os-release | tr -d '"')
  mkdir -p "$folder"/{lists/partial,cache/archives/partial,none}
  # The distribution's own entries in this machine's sources, as source entries.
  # shellcheck disable=SC2016  # apt expands these fields
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' | grep -E "/$os_id/? " | sort -u | sed 's/^/deb-src /' >"$folder/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list"
    -o "Dir::Etc::SourceParts=$folder/none" -o "Dir::State::Lists=$folder/lists"
    -o "Dir::Cache=$folder/cache" -o "APT::Sandbox::User=$(id -un)")
  (cd "$folder" && "${apt[@]}" update && "${apt[@]}" source --download-only "$name")
}

# Prints the folder of the Kokkos sources, which it fetches on the first call.
kokkos_source() {
  local source=$cache/kokkos-source download=$cache/kokkos-download
  if [[ ! -d $source ]]; then
    local advice="install Kokkos 3.4 or later with OpenMP and set Kokkos_ROOT; see docs/install.md"
    command -v apt-get >/dev/null || die "Kokkos is missing and there is no apt: $advice"
    say "fetching Kokkos from the distribution's trilinos source package"
    rm -rf "$download"
    download_source_package trilinos "$download" >&2 || die "could not fetch Kokkos: $advice"
    if [[ -f $download/$kokkos_archive ]]; then
      sha256sum --check --quiet <<<"$kokkos_archive_sha256  $download/$kokkos_archive" >&2 ||
        die "$kokkos_archive has the wrong checksum"
    fi
    mkdir "$download/kokkos"
    tar -xf "$download"/trilinos_*.orig.tar.* -C "$download/kokkos" --strip-components=3 \
      --wildcards --no-wildcards-match-slash '*/packages/kokkos' ||
      die "the trilinos source package holds no Kokkos: $advice"
    mv "$download/kokkos" "$source"
    rm -rf "$download"
  fi
  echo "$source"
}

# kokkos_prefix FLAVOUR [CMAKE_OPTION...]: prints the prefix of that build, which it makes once.
kokkos_prefix() {
  local prefix=$cache/kokkos-$1 source
  shift
  if [[ ! -f $prefix/complete ]]; then
    source=$(kokkos_source) || exit 1
    say "building Kokkos into $prefix"
    rm -rf "$prefix" "$prefix-build"
    {
      cmake -S "$source" -B "$prefix-build" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_CXX_STANDARD=20 \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON "$@" &&
        cmake --build "$prefix-build" --parallel "$(nproc)" && cmake --install "$prefix-build"
    } >"$prefix.log" 2>&1 || die "the Kokkos build failed; see $prefix.log"
    rm -rf "$prefix-build" "$prefix.log"
    touch "$prefix/complete"
  fi
  echo "$prefix"
}

# Prints the prefix of a Kokkos with OpenMP that a module or an earlier installation provides.
installed_kokkos_with_openmp() {
  local prefixes prefix
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:/usr/local:/usr"
  for prefix in "${prefixes[@]}"; do
    if [[ -n $prefix ]] && grep -qs 'Kokkos_DEVICES.*OPENMP' \
      "$prefix"/lib{,64,/*}/cmake/Kokkos/KokkosConfigCommon.cmake; then
      echo "$prefix"
      return 0
    fi
  done
  return 1
}
