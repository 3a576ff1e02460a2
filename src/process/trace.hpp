#pragma once

#include "base/files.hpp"
#include "process/protocol.hpp"

namespace furlong {

/// What a process tree did with one path. Its looks and its writes are told apart.
struct PathUse {
  std::string name;                                  ///< Absolute.
  std::string place;                                 ///< Where that led, through its links.
  uint16_t uses = 0;                                 ///< Of `protocol::use`.
  protocol::Found found = protocol::Found::nothing;  ///< Before its first use, as is the stamp.
  FileStamp stamp{};
  uint32_t opens = 0;
  std::string entries{};  ///< Of a folder that was listed, each closed by a slash. Hidden ones are left out.

  [[nodiscard]] bool has(unsigned any_use) const { return (uses & any_use) != 0; }
  [[nodiscard]] bool is_write() const { return has(protocol::use::writes); }
};

/// What the traced commands of a launcher did, and all that they started.
struct FileTrace : protocol::TraceSummary {
  std::vector<PathUse> paths{};
  int64_t handover_ns = 0;
  int64_t transfers = 0;  ///< Calls to read or write, which the filter passes, but not for free.

  /// The most that tracing can have delayed them.
  [[nodiscard]] double cost_seconds() const;
  /// The least.
  [[nodiscard]] double waited_seconds() const { return static_cast<double>(busy_ns + calls * handover_ns) / 1e9; }
};

/// Asks the tracer at the other end of the socket.
FileTrace ask_tracer(const Descriptor& socket, protocol::TraceOrder order);

/// Why no command can be traced here, or nothing.
const std::string& why_not_traced();

}  // namespace furlong
