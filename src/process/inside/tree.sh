#!/bin/sh
# Tells of the processes of a service for as long as stdin stays open. furlong calls: serve ROOT [MARK]

walk() {
  case "$members " in *" $1 "*) return ;; esac
  members="$members $1"
  for list in /proc/"$1"/task/*/children; do
    children=
    read -r children <"$list"
    for child in $children; do walk "$child"; done
  done
}

serve() {
  exec 2>/dev/null
  [ -e "/proc/$$/task/$$/children" ] || exit 0
  echo ready
  strays=
  while read -r order; do
    # Behind a wrapper, only the mark tells a process whose parent has gone.
    [ -z "$2" ] || [ "$order" = look ] || strays=$(grep -l "FURLONG_RUN=$2" /proc/[0-9]*/environ | cut -d / -f 3)
    members=
    for root in $1 $strays; do walk "$root"; done
    files=
    for member in $members; do
      [ "$order" != begin ] || echo 5 >"/proc/$member/clear_refs" # its peak starts afresh
      files="$files /proc/$member/stat /proc/$member/status"
    done
    # shellcheck disable=SC2086
    grep -H -e '^[0-9]* (' -e '^VmHWM:' -e '^VmRSS:' -e '^SigIgn:' $files
    echo "done"
  done
  exit 0
}
