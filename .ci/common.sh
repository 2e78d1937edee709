# Shared by the scripts of this folder, which run from the project's root.

step() { printf '\n=== %s\n' "$*"; }

# Where that is allowed, DDS gets a network of its own.
isolated() {
  if unshare -n true 2>/dev/null && command -v ip >/dev/null; then
    unshare -n sh -c 'ip link set lo up && exec "$@"' sh "$@"
  else
    "$@"
  fi
}

# Sets $scratch to a folder that goes when the script ends, with the commit in $scratch/source.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  git clone --quiet . "$scratch/source"
}

# new_venv PYTHON NAME [PIP ARGUMENTS...] makes $scratch/NAME.
new_venv() {
  "$1" -m venv "$scratch/$2"
  "$scratch/$2/bin/pip" install --quiet --upgrade pip  # An old one cannot read git+file:///.
  "$scratch/$2/bin/pip" install --quiet --disable-pip-version-check "${@:3}"
}

export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
