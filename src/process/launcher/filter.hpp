#pragma once

// A seccomp filter stops each system call that names a file until the tracer has seen it. That needs no privileges, and
// puts nothing into the programs.

#include <linux/seccomp.h>
#include <sys/types.h>
#include <cstdint>

namespace furlong::launcher {

enum class Act : std::uint8_t {
  open,      ///< Its flags follow the path.
  open_how,  ///< They are in a structure.
  start,
  look,
  list,
  replace,
  touch,
  make_folder,
  move,
  link,
  connect,
  make_ring,
};

/// Which arguments of a call give a path.
struct PathArguments {
  int folder = -1;  ///< Negative for the working folder.
  int name = 0;
};

struct WatchedCall {
  int number;
  Act act;
  PathArguments path{};
  PathArguments second{};
  int flags = -1;  ///< The argument whose AT_EMPTY_PATH says that the call is about an open file.
};

/// Null for a call of another architecture, such as that of a 32-bit program.
const WatchedCall* watched_call(const seccomp_data& call);

/// What the tracer is told with each listener.
struct Filtered {
  pid_t command = 0;
  bool bars_privileges = false;  ///< A set-uid program would start without them.
};

/// Puts this process and all that it starts under the filter, and sends the listener. It is safe after `vfork`.
bool submit_to_tracer(int socket);
/// Under the filter: the least time that it takes to stop a call and to let it go on. These calls do not count.
int64_t time_a_handover();
bool is_for_timing(const seccomp_data& call);
/// Returns the listener, or -1 once the socket is closed.
int receive_listener(int socket, Filtered& filtered);

}  // namespace furlong::launcher
