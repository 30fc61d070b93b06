# shellcheck shell=bash disable=SC2034
# What the build scripts share. They source it, and then run in the root of the checkout.
set -euo pipefail
caller_folder=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD

# Downloads and other projects' libraries are kept here, so that every checkout can use them.
cache=${MANDELSCOPE_TOOLS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mandelscope-tools}
mkdir -p "$cache"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# CMake's options for a build that only checks something. The engines' loops are still optimised.
check_options=(-DMANDELSCOPE_TESTS=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_CXX_FLAGS_RELEASE=-O1)

# conda_environment NAME PACKAGE...
# Installs conda-forge's packages into $cache/conda/NAME, unless they are there.
conda_environment() {
  local folder=$cache/conda/$1
  [ ! -s "$folder/conda-meta/history" ] || return 0
  command -v micromamba >/dev/null || { echo "This check needs micromamba on PATH." >&2; exit 1; }
  micromamba create -q -y -p "$folder" --override-channels -c conda-forge "${@:2}" >&2
}

# write_launcher FILE WORD...
# Writes a script that runs the words, followed by its own arguments.
write_launcher() {
  printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
  chmod +x "$1"
}

# run_check PROGRAM [COMMAND...]
# Runs the caller's command, if there is one, with PROGRAM in the place of each {}.
run_check() {
  local words=("${@:2}")
  [ ${#words[@]} = 0 ] || (cd "$caller_folder" && "${words[@]//'{}'/$1}")
}

debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Created-By: Packages' 'Label: Debian' | sed -n 1p
}
