#!/bin/sh
# Runs one command behind a wrapper, whose client passes on no signal and has exit statuses of its own. The script
# arrives on stdin, which then stays open until the command is to end. Lines that start with $mark tell furlong the rest.
# furlong sets $mark and defines enter_folder, and then calls: supervise end|linger|serve ARGUMENTS_FOR_ENV...
: "${mark:?}"

tell() { printf '\n%s %s\n' "$mark" "$1" >&4; }

# The command's session, and whatever left it and still has the mark in its environment.
family() {
  { grep -lE "\) [^Z] [0-9]+ [0-9]+ $leader " /proc/[0-9]*/stat; grep -l "FURLONG_RUN=$mark" /proc/[0-9]*/environ; } 2>/dev/null |
    cut -d / -f 3
  [ -d /proc/self ] || ! kill -0 "$leader" 2>/dev/null || echo "$leader"
}

# TERM, two seconds of grace, then KILL for fifteen.
end_family() {
  tenths=0
  while members=$(family) && [ -n "$members" ]; do
    for member in $members; do
      [ "$tenths" != 0 ] || { kill -TERM "$member" && kill -CONT "$member"; } 2>/dev/null
      [ "$tenths" -lt 20 ] || kill -KILL "$member" 2>/dev/null
    done
    [ "$tenths" -lt 170 ] || { tell "stuck $member"; return; }
    sleep 0.1 2>/dev/null || { sleep 1; tenths=$((tenths + 9)); }
    tenths=$((tenths + 1))
  done
}

# The command is in the foreground, where a shell leaves its signals alone. Prints its process id, what the shell says
# if a signal ends it (which alone tells that from an exit status above 128), and its status.
start() {
  session=
  ! command -v setsid >/dev/null || session=setsid
  # shellcheck disable=SC2016
  $session sh -c 'echo leader $$; exec env "$@" </dev/null >&5 2>&4 3<&- 4>&- 5>&-' sh "$@"
  echo "exit $?"
}

watch() {
  while read -r word leader && [ "$word" != leader ]; do :; done # a shell may warn of its locale first
  [ -n "$leader" ] || return
  [ "$1" != serve ] || tell "leader $leader $(sed 's/.*) //' "/proc/$leader/stat" 2>/dev/null | cut -d ' ' -f 20)"
  { read -r _ <&3; end_family; } >/dev/null 2>&1 5>&- &
  watcher=$!
  cause="exit"
  while read -r line && [ "${line%% *}" != exit ]; do cause=signal; done
  if [ "$1" != linger ]; then
    kill "$watcher" 2>/dev/null
    end_family
  fi
  [ -z "$line" ] || tell "$cause ${line#* }"
  wait "$watcher" 2>/dev/null
}

supervise() {
  exec 3<&0 4>&2 5>&1
  enter_folder || { tell no_folder; exit; }
  leftovers=$1
  shift
  start "$@" 2>&1 | watch "$leftovers"
  exit 0
}
