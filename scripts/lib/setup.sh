# shellcheck shell=bash
# Installing and building, for the scripts that source this from the repository's root.

jobs=${GRIDWEND_JOBS:-$(nproc)}

die() {
  echo "$0: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "there is no sudo here. Run this as root, then try again: $*"
  fi
}

# packages_in GROUP...
packages_in() {
  local group
  for group in "$@"; do
    sed -n "s/^$group //p" scripts/lib/packages.txt
  done | tr ' ' '\n'
}

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. Going on as if these were installed: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q ' installed$' ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  # One dead source is no reason to stop: the install fails if it needed that source.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

# install_groups GROUP...
install_groups() {
  local packages
  mapfile -t packages < <(packages_in "$@")
  install_missing "${packages[@]}"
}

# Node from elsewhere serves as well, and may clash with Debian's packages.
install_node() {
  command -v npm >/dev/null || install_missing nodejs npm
}

# Installs the JavaScript tools, and compiles the TypeScript package.
build_typescript() {
  [[ node_modules -nt package-lock.json ]] || npm ci --silent --ignore-scripts
  npm run --silent prepare
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  local preset=$1 launcher
  shift
  launcher=$(command -v ccache || true)
  cmake --preset "$preset" "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher" "$@" >/dev/null
}

# build PRESET [TARGET...]
build() {
  local preset=$1
  shift
  cmake --build --preset "$preset" --parallel "$jobs" --target "${@:-all}"
}
