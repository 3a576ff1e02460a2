#pragma once

#include <functional>

#include "extract/log/log.hpp"

namespace furlong {

/// Where the checks of a reading put what they find.
struct Findings {
  /// It makes the run incomplete.
  std::function<void(const std::string&)> problem;
  /// The run still counts. Only the first of each kind is kept.
  std::function<void(const std::string& kind, const std::string& detail)> warning;
};

/// "bench.log line 3, 'took 2 us'"
inline std::string quote_line(const Log& log, const Spot& spot) {
  return fmt::format("{} line {}, '{}'", log.name(), spot.line_number(), spot.line());
}

}  // namespace furlong
