#pragma once

#include <sys/types.h>

#include "base/files.hpp"
#include "shell/wrappers.hpp"

namespace furlong {

/// Seconds on a clock that never jumps.
double steady_seconds();

/// A script of furlong's own that answers orders with lines, here or behind wrappers. It says "ready" once, and "done"
/// after each order. It may hang or die at any time, so every wait for it has an end.
class Informant : Immovable {
 public:
  using Listener = std::function<void(std::string_view line)>;

  Informant(Wrappers wrappers, const Path& folder, const std::string& script, Listener listener);
  ~Informant();

  /// Gives it an order, unless it is not ready or is busy with the last one. Returns whether it did.
  bool order(std::string_view word);
  /// Passes on the lines that have come, and those that come until the condition holds or the time is up.
  bool listen(double most_seconds, const std::function<bool()>& until);
  void catch_up() {
    listen(0, [] { return false; });
  }
  bool wait_until_idle(double most_seconds);
  /// Gives an order and waits for the answer. One that has let a wait run out gets no more until it has caught up.
  bool ask(std::string_view word, double most_seconds);

  [[nodiscard]] bool is_idle() const { return is_idle_; }
  [[nodiscard]] bool is_late() const { return is_late_; }
  [[nodiscard]] bool has_ended() const { return !socket_; }

 private:
  bool receive();

  Listener listener_;
  Descriptor socket_;
  pid_t pid_ = 0;
  std::string unread_;
  bool is_idle_ = false;
  bool is_late_ = false;
};

}  // namespace furlong
