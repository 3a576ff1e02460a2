#pragma once

#include "base/basics.hpp"

namespace furlong {

/// Runs `work` once for each set of CPUs, each on a thread that is bound to its set, as is all that it starts. The
/// threads take turns: one runs until it waits for a process, so they need no locks of their own. The first exception
/// is thrown again once all have ended.
void take_turns(const std::vector<std::vector<int>>& cpu_sets, const std::function<void(size_t worker)>& work);
/// Whether another thread of `take_turns` has failed, so that this one should start nothing more.
bool another_turn_failed();

/// While it lives, the other threads may run. It does nothing outside `take_turns`.
class GiveWay : Immovable {
 public:
  GiveWay();
  ~GiveWay();
};

/// Splits the CPUs that furlong may use into equal sets, keeping the threads of one core together.
std::vector<std::vector<int>> split_cpus(size_t sets);

}  // namespace furlong
