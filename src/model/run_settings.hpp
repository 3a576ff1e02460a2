#pragma once

#include <cstdint>
#include <string>

namespace furlong {

/// Where a run's output goes.
enum class OutputMode : std::uint8_t { keep, discard, pipe, inherit, file };

/// How each run is supervised.
struct RunSettings {
  double cooldown = 0;
  int64_t output_limit = int64_t{1} << 30U;
  bool ignore_exit_status = false;
  std::string input{};  ///< A file for stdin.
  OutputMode output = OutputMode::keep;
  std::string output_file{};
};

}  // namespace furlong
