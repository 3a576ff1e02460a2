#!/usr/bin/env bash
# A task is a folder tasks/JOB_INDEX with the files name, folder, cluster and state.
# While the file 'down' exists, or 'down-PROGRAM' for one program, the controller does not answer.
set -euo pipefail
shopt -s nullglob
state=${STAND_IN_SLURM:?}
program=${0##*/}
arguments=("$@")
(IFS=$'\t' && echo "$program$IFS$*") >>"$state/calls"

refuse() {
  echo "$program: error: $1" >&2
  exit 1
}

# setting FILE DEFAULT
setting() { if [ -e "$state/$1" ]; then echo "$(<"$state/$1")"; else echo "$2"; fi; }

# option NAME [DEFAULT]: the value of the last --NAME=VALUE.
option() {
  local word value=${2-}
  for word in "${arguments[@]}"; do [[ $word != "--$1="* ]] || value=${word#*=}; done
  echo "$value"
}

# The folders of the tasks that --name and --clusters select.
selected_tasks() {
  local task name cluster
  name=$(option name) cluster=$(option clusters)
  for task in "$state"/tasks/*; do
    [ -e "$task/state" ] || continue
    if [[ (-z $name || $(<"$task/name") == "$name") && $(<"$task/cluster") == "$cluster" ]]; then echo "$task"; fi
  done
}

if [ -e "$state/down" ] || [ -e "$state/down-$program" ]; then
  refuse "Unable to contact slurm controller (connect failure)"
fi
