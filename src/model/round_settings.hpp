#pragma once

#include <optional>

namespace furlong {

/// How many runs a group gets.
struct RoundSettings {
  static constexpr std::nullopt_t automatic = std::nullopt;

  std::optional<int> rounds = 1;  ///< Or `automatic`: as many as the verdicts take.
  int warmup = 0;
  int min_rounds = 1;
  int max_rounds = 160;
  int max_open_rounds = 1000;  ///< For as long as a large regression is not ruled out.
  bool quick = false;
  int retries = 0;
  std::optional<double> time_limit{};  ///< For one group under `automatic`, once it has `min_rounds`.

  /// A limit that the user gives holds in any case.
  void limit_rounds(int most) { max_rounds = max_open_rounds = most; }
  [[nodiscard]] bool is_auto() const { return !rounds; }
  [[nodiscard]] bool is_paired() const { return rounds != 1; }
  [[nodiscard]] int most_rounds() const { return rounds.value_or(max_rounds); }
};

}  // namespace furlong
