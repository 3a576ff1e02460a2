#pragma once

#include "filter.hpp"
#include "ledger.hpp"

namespace furlong::launcher {

/// Reads the calls that the filter has stopped, and notes what they are about to do.
class CallReader {
 public:
  void take(const seccomp_notif& call, const Filtered& filtered);

  Ledger ledger{};
  protocol::TraceSummary summary{};

 private:
  /// Returns how many bytes there were.
  size_t copy(uint64_t address, void* into, size_t size);
  /// Absolute, or empty if it cannot be told.
  std::string path_of(const PathArguments& arguments);
  std::string opened_as(int descriptor);
  void open(const std::string& path, uint64_t flags);
  void start(const std::string& path, const Filtered& filtered);
  void list();
  void connect();

  const seccomp_notif* call_ = nullptr;
  std::unordered_map<uint32_t, std::string> last_looks_;  ///< By thread, if that was its last call but for an open.
};

}  // namespace furlong::launcher
