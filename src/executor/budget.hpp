#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace furlong {

/// The time that some work may still take.
class Budget {
 public:
  using Clock = std::chrono::steady_clock;

  Budget() = default;
  /// It starts now. Without seconds it never ends.
  explicit Budget(std::optional<double> seconds) : seconds_(seconds) {}

  [[nodiscard]] bool is_limited() const { return seconds_.has_value(); }
  [[nodiscard]] std::optional<double> seconds_left() const {
    if (!seconds_) return std::nullopt;
    return *seconds_ - std::chrono::duration<double>(Clock::now() - started_).count();
  }
  [[nodiscard]] bool is_spent() const { return seconds_left().value_or(1) <= 0; }
  /// For the next of so many that share what is left. What one does not use goes to the others.
  [[nodiscard]] Budget share(double sharers) const {
    const std::optional<double> left = seconds_left();
    return Budget(left ? std::optional(*left / std::max(sharers, 1.0)) : std::nullopt);
  }

 private:
  std::optional<double> seconds_;
  Clock::time_point started_ = Clock::now();
};

}  // namespace furlong
