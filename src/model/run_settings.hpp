#pragma once

#include <cstdint>

#include "base/keys.hpp"

namespace furlong {

/// Where a run's output goes.
enum class OutputMode : std::uint8_t { keep, discard, pipe, inherit, file };

struct OutputTarget {
  OutputMode mode = OutputMode::keep;
  std::string file{};
  Keys cell{};  ///< The keys of the cells that it is for.
};

/// The pause before a run.
struct Cooldown {
  double seconds = 0;             ///< With `below`, the longest wait.
  std::optional<double> below{};  ///< In degrees Celsius.
};

/// How each run is supervised.
struct RunSettings {
  Cooldown cooldown{};
  int64_t output_limit = int64_t{1} << 30U;
  bool ignore_exit_status = false;
  std::vector<int> ignored_statuses{};  ///< If there are any, only these are ignored.
  bool tells_iteration = false;         ///< In hyperfine's variable.
  std::string input{};                  ///< A file for stdin.
  OutputTarget output{};
  std::vector<OutputTarget> own_outputs{};
  bool needs_same_output = false;  ///< So a warm-up keeps the output, even if the timed runs do not.

  [[nodiscard]] bool accepts(int exit_status) const {
    if (exit_status == 0) return true;
    return ignore_exit_status && (ignored_statuses.empty() || contains(ignored_statuses, exit_status));
  }
  [[nodiscard]] const OutputTarget& output_of(const Keys& cell) const {
    for (const OutputTarget& own : own_outputs) {
      if (cell.includes(own.cell)) return own;
    }
    return output;
  }
};

}  // namespace furlong
