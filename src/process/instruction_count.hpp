#pragma once

#include "process/process_spec.hpp"

namespace furlong {

/// Fails, with the mend, unless valgrind is installed.
void require_valgrind();

struct InstructionCount {
  std::optional<double> total{};  ///< Absent if some process's count was lost, or may have been doubled.
  std::string doubt{};            ///< Then the cause and the mend.
  /// What valgrind could not do, with the mend. It may be why a run failed, even if the count is whole.
  std::string complaint{};
  Path messages{};            ///< valgrind's log of the process that it complained of.
  bool needs_repeat = false;  ///< The counter has learnt what it lacked, so another run may be counted rightly.
  std::vector<Path> files{};  ///< callgrind's profiles, which add up to the total.
};

/// Counts the instructions of one command's runs, over all their processes.
class InstructionCounter {
 public:
  /// The words that start the command under callgrind, which fills the folder. What that held is removed.
  [[nodiscard]] Strings words(const Path& folder, const Strings& options = {}) const;
  /// Accounts for every process that valgrind ran.
  InstructionCount read(const Path& folder);

 private:
  Strings forking_functions_;  ///< Beyond those of the C library, as learnt from earlier runs.
  int repeats_ = 0;
};

}  // namespace furlong
