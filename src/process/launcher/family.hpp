#pragma once

// The launcher is a subreaper, so every process that a command starts stays its descendant, whatever session it moves
// to.

#include <sys/resource.h>
#include <sys/types.h>
#include <cstdint>

namespace furlong::launcher {

/// The command itself.
struct Child {
  pid_t pid = 0;
  bool reaped = false;
  int status = 0;
  rusage usage{};
  bool stopped = false;
  bool was_paused = false;  ///< It was stopped, and has gone on or ended since.
};

int64_t monotonic_ns();

/// From now on, a container that a command starts is not taken for a leftover.
void spare_containers();

/// Collects the processes that have ended, and tells whether any are left.
bool reap(Child& child);

bool all_end_within(Child& child, int64_t limit_ns);
/// Ends all descendants: TERM, a grace, then KILL. Returns one that outlasted a bounded wait, or 0.
pid_t end_family(Child& child);

}  // namespace furlong::launcher
