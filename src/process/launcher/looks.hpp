#pragma once

#include <sys/types.h>
#include <array>

#include "../protocol.hpp"

namespace furlong::launcher {

/// Looks at random moments how many of a command's threads want a core. The kernel's own account of the run queue
/// would not do, since it is lost with each child that the command reaps.
class Looker {
 public:
  /// `leader` has a session of its own.
  Looker(pid_t leader, int64_t mean_gap_ns, int64_t start_ns);

  /// When the next look is due.
  [[nodiscard]] int64_t due_ns() const { return due_ns_; }
  void look(protocol::Reply& reply);

 private:
  struct Thread {
    pid_t id = 0;
    bool is_runnable = false;
    int64_t ran_before_ns = -1;  ///< On a core, until it began to be one of several that are runnable.
  };

  void find_new_threads();
  int count_runnable();
  int count_at_work(bool are_several);

  pid_t leader_;
  pid_t last_tried_;
  int64_t mean_gap_ns_;
  int64_t due_ns_;
  std::array<Thread, 64> threads_{};
  size_t count_ = 0;
  bool has_lost_count_ = false;
};

}  // namespace furlong::launcher
