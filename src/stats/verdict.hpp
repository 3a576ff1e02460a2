#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace furlong {

enum class Verdict : std::uint8_t { inconclusive, same, better, worse };

/// What a verdict rests on. docs/statistics.md has each rule.
enum class Basis : std::uint8_t { none, betting, separation, stalls, exact, by_cpu_time, same_bytes };

std::string_view verdict_name(Verdict verdict);
/// With the two sides swapped.
inline Verdict opposite_of(Verdict verdict) {
  if (verdict == Verdict::better) return Verdict::worse;
  return verdict == Verdict::worse ? Verdict::better : verdict;
}
/// Empty for none.
std::string_view basis_name(Basis basis);

/// As a fraction: a pass rules out a regression of this size.
inline double large_regression(double threshold) { return std::max(0.1, 2 * threshold); }

struct Decision {
  Verdict verdict = Verdict::inconclusive;
  Basis basis = Basis::none;
};

/// How much evidence a verdict takes.
struct EvidenceLevel {
  /// Verdicts are always given at the usual height. A group whose rounds cost little plays on to the raised one.
  enum class Height : std::uint8_t { usual, raised };

  EvidenceLevel(size_t count, Height how_high = Height::usual) : comparisons(count), height(how_high) {}

  /// What the evidence for a change is divided by.
  [[nodiscard]] double factor() const;
  [[nodiscard]] bool allows_same_after(size_t rounds) const;

  size_t comparisons;  ///< In the whole results.
  Height height;
};

}  // namespace furlong
