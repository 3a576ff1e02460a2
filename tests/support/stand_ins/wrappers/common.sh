#!/usr/bin/env bash
# A host or container is a folder below places/, and cannot be entered once that is gone.
set -euo pipefail
state=${STAND_IN_WRAPPERS:?}
(IFS=$'\t' && echo "${0##*/}$IFS$*") >>"$state/calls"

refuse() {
  echo "$2" >&2
  exit "$1"
}

exists() { [ -d "$state/places/$1" ]; }
enter() { exec /usr/bin/python3 -IS "${0%/*}/enter.py" "$@"; }
