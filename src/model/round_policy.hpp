#pragma once

#include <optional>

namespace furlong {

/// How many runs a group gets.
struct RoundPolicy {
  static constexpr int automatic = 0;

  int rounds = 1;
  int warmup = 0;
  int min_rounds = 1;
  int max_rounds = 160;
  bool quick = false;
  int retries = 0;
  std::optional<double> time_limit{};  ///< For one group under `automatic`, once it has `min_rounds`.

  [[nodiscard]] bool is_auto() const { return rounds == automatic; }
  [[nodiscard]] bool is_paired() const { return rounds != 1; }
};

}  // namespace furlong
