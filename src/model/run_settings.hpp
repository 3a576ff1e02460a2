#pragma once

#include <cstdint>
#include <string>

namespace furlong {

/// How each run is supervised.
struct RunSettings {
  double cooldown = 0;
  int64_t output_limit = int64_t{1} << 30U;
  bool ignore_exit_status = false;
  std::string input{};   ///< A file for stdin.
  std::string output{};  ///< Empty to keep it; else `null`, `pipe`, `inherit` or a file.
};

}  // namespace furlong
