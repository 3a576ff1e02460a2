#pragma once

#include "executor/group_scheduler.hpp"

namespace furlong {

/// Is told how a campaign goes, to show it to the user.
class Progress : public Interface {
 public:
  virtual void note(const std::string& text) = 0;
  virtual void warn(const std::string& text) = 0;
  /// How many runs are left; under `rounds: auto`, at least how many. `seconds_each` is from stored runs, or 0.
  virtual void expect(size_t runs, bool at_least, double seconds_each) = 0;
  virtual void working_on(const std::string& label) = 0;
  virtual void finished(const Run& run, bool will_retry) = 0;
  virtual void round_done(const GroupScheduler& schedule, size_t comparisons) = 0;
  virtual void tick() = 0;
};

}  // namespace furlong
