#pragma once

// Changes between two neighbouring points of a series; docs/history.md has the method. Levels are logarithms, and so
// is `limit`, the threshold.

#include <optional>
#include <span>
#include <vector>

namespace furlong {

/// A point of a series.
struct Reading {
  double level = 0;
  /// How far its interval reaches below and above the level. Only paired rounds give one.
  std::optional<std::pair<double, double>> reach{};

  [[nodiscard]] double low() const { return level - (reach ? reach->first : 0); }
  [[nodiscard]] double high() const { return level + (reach ? reach->second : 0); }
};

/// Whether their intervals lie apart by more than the limit, or their levels by a change that no pass may leave open.
bool lie_apart(const Reading& a, const Reading& b, double limit);

/// Whether the series itself shows that its points scatter.
bool shows_noise(std::span<const Reading> series, double limit);

/// The first point after each jump, in order.
std::vector<size_t> find_jumps(std::span<const Reading> series, double limit);

}  // namespace furlong
