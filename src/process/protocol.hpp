#pragma once

// What furlong and its launcher say to each other. The launcher is built without the C++ library, so this is plain
// data.

#include <cstdint>

namespace furlong::protocol {

/// The launcher's end of the socket.
constexpr int socket_number = 3;

enum class Order : std::uint8_t {
  run,
  cancel,  ///< End the running command. Ignored, without a reply, if it has ended already.
  sweep,   ///< End what earlier commands left running.
};

/// For `run`, `size` bytes of NUL-terminated strings follow: folder, stdin, stdout, stderr, program, the arguments and
/// the environment. An empty stdout or stderr is inherited.
struct Request {
  Order order = Order::run;
  bool keep_leftovers = false;
  bool discard_through_pipe = false;
  /// Or else its timeout starts afresh after a pause.
  bool ends_if_paused = false;
  /// The command is a wrapper's client. The string for stdin is a script, and closing that stream ends the work inside.
  bool is_client = false;
  uint32_t arguments = 0;
  uint32_t variables = 0;
  uint64_t size = 0;
  int64_t timeout_ns = 0;    ///< 0 for none.
  int64_t output_limit = 0;  ///< 0 for none.
};

enum class Ending : std::uint8_t {
  finished,
  timeout,
  output_limit,
  paused,
  cancelled,
  wrapper_failed,
  no_folder,
  no_input,
  no_output,
  no_program
};

struct Reply {
  Ending ending = Ending::finished;
  int error = 0;  ///< errno, if the command could not start.
  int wait_status = 0;
  int survivor = 0;  ///< A process that even KILL did not end.
  int64_t wall_ns = 0;
  int64_t user_us = 0;
  int64_t system_us = 0;
  int64_t peak_kib = 0;
};

}  // namespace furlong::protocol
