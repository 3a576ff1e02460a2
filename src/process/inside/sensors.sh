#!/bin/sh
# Reads a machine's sensors for as long as stdin stays open. It is a process of its own, since a read can hang in a
# driver. furlong sets gauges, counters and tables to the names of files, and then calls: serve
: "${gauges?}" "${counters?}" "${tables?}"

show() {
  for file; do
    value=
    read -r value <"$file"
    [ -z "$value" ] || echo "$file $value"
  done
}

show_bytes() {
  for file; do
    [ -r "$file" ] || continue
    # shellcheck disable=SC2046
    set -- $(od -An -v -tu1 -N 256 "$file")
    echo "$file $*"
  done
}

# A field that the driver does not know fails the whole query.
watch_nvidia() {
  trap 'kill -KILL $!; exit' TERM
  for mean in ,power.draw.average ""; do
    nvidia-smi --query-gpu="uuid,memory.used,temperature.gpu,clocks_throttle_reasons.active,power.limit$mean" \
      --format=csv,noheader,nounits -lms 200 &
    ! wait $! || break
  done
  echo "nvidia ended"
}

serve() {
  exec 2>/dev/null
  watcher=
  if command -v nvidia-smi >/dev/null; then
    echo "nvidia started"
    watch_nvidia </dev/null &
    watcher=$!
  fi
  echo ready
  while read -r order; do
    # shellcheck disable=SC2086
    [ "$order" != all ] || { show $counters; show_bytes $tables; }
    # shellcheck disable=SC2086
    show $gauges
    echo "done"
  done
  [ -z "$watcher" ] || kill "$watcher"
  exit 0
}
