#!/bin/sh
# What furlong asks of the place behind a wrapper. Each answer is a series of files: a line with a size and a name, then
# that many bytes.

send_text() { printf '%s %s\n%s' "$(printf %s "$2" | wc -c)" "$1" "$2"; }

send_files() {
  for file; do
    if [ ! -f "$file" ] || [ ! -r "$file" ]; then continue; fi
    size=$(($(wc -c <"$file")))
    printf '%s file\n' "$size"
    cat - /dev/zero <"$file" | head -c "$size" # exactly that many, even if it is being written
  done
}

# The files that machine facts are read from. Those under /proc and /sys do not know their sizes.
send_facts() {
  send_text host "$(uname -n)"
  send_text kernel "$(uname -s -r -m)"
  send_text cores "$(getconf _NPROCESSORS_ONLN 2>/dev/null || nproc)"
  set -- /proc/cpuinfo /proc/meminfo /etc/os-release /proc/driver/nvidia/gpus/*/information \
    /sys/devices/system/cpu/cpu0/cpufreq/scaling_governor /sys/devices/system/cpu/cpu0/cpufreq/energy_performance_preference \
    /proc/cmdline /sys/firmware/acpi/platform_profile /etc/tuned/active_profile /sys/kernel/mm/transparent_hugepage/enabled \
    /sys/devices/system/cpu/cpufreq/boost /sys/devices/system/cpu/intel_pstate/no_turbo /sys/devices/system/cpu/smt/control \
    /sys/class/power_supply/*/type /sys/class/power_supply/*/online
  for class in /sys/bus/pci/devices/*/class; do
    { read -r kind <"$class"; } 2>/dev/null || continue
    case $kind in 0x03* | 0x12*) device=${class%/*} ;; *) continue ;; esac
    set -- "$@" "$class" "$device/uevent" "$device/product_name" "/sys/module/$(sed -n 's/^DRIVER=//p' "$device/uevent")/version"
  done
  for file; do
    [ ! -r "$file" ] || send_text "$file" "$(head -n 40 "$file")"
  done
}

# Size and date stand in for a large file.
send_digest() {
  [ -f "$1" ] || return 0
  if [ "$(wc -c <"$1")" -gt 33554432 ]; then
    send_text digest "$(stat -L -c '%s %Y' -- "$1")"
  else
    send_text digest "$({ sha256sum 2>/dev/null || cksum; } <"$1")"
  fi
}

send_program_digest() {
  case $1 in
    */*) [ ! -x "$1" ] || send_digest "$1" ;;
    *) send_digest "$(command -v -- "$1")" ;;
  esac
}

# A line for each file below a folder, down to a depth: what changes when it is written, a tab and its path.
send_stamps() {
  send_text stamps "$(cd -- "$1" 2>/dev/null &&
    find -L . -maxdepth "$2" -type f -name "$3" -exec stat -L -c "%i %s %y %z$(printf '\t')%n" {} + 2>/dev/null)"
}
