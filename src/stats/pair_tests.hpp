#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "stats/evidence.hpp"

namespace furlong {

// The tests that judge a pair. Each is given every round's score as it comes, positive where the variant is worse, and
// is asked with all the scores so far. A `limit` is the threshold as a logarithm. A new kind of evidence is a type with
// the same members, added to `PairTest`.

enum class Verdict : std::uint8_t { inconclusive, same, better, worse };

std::string_view verdict_name(Verdict verdict);

using Scores = std::span<const double>;

/// Bets on the direction alone, for values that have no ratios. Its scores are -1, 0 and 1.
class SignTest {
 public:
  void add(double score);
  [[nodiscard]] Verdict verdict(Scores scores, size_t comparisons) const;
  [[nodiscard]] bool rules_out_regression() const { return at_zero_.down.reaches(strong_evidence); }
  /// Whether a look at round 20, 40 or 80 found no sign of a change.
  [[nodiscard]] bool looks_unchanged() const { return looks_unchanged_; }
  [[nodiscard]] static Estimate estimate(Scores scores) { return estimate_change(scores); }
  /// +1 if the change is proven to lie above `x`, -1 if below, and else 0.
  [[nodiscard]] static int side_of(Scores scores, double x);

 private:
  Wager at_zero_;
  int rounds_ = 0;
  bool looks_unchanged_ = false;
};

/// Bets on log ratios: a change needs a proven direction and an estimate beyond the threshold.
class RatioTest {
 public:
  explicit RatioTest(double limit) : at_better_{-limit}, at_worse_{limit} {}

  void add(double score);
  [[nodiscard]] Verdict verdict(Scores scores, size_t comparisons) const;
  [[nodiscard]] bool rules_out_regression() const { return at_worse_.down.reaches(strong_evidence); }
  [[nodiscard]] bool looks_unchanged() const { return direction_.looks_unchanged(); }
  [[nodiscard]] static Estimate estimate(Scores scores) { return estimate_change(scores); }
  [[nodiscard]] static int side_of(Scores scores, double x) { return SignTest::side_of(scores, x); }

 private:
  SignTest direction_;
  Wager at_better_;
  Wager at_worse_;
};

/// For a metric without noise: the median decides, from the first round on.
class ExactTest {
 public:
  explicit ExactTest(double limit) : limit_(limit) {}

  void add(double /*score*/) {}
  [[nodiscard]] Verdict verdict(Scores scores, size_t comparisons) const;
  /// Beyond what its verdict says.
  [[nodiscard]] static bool rules_out_regression() { return false; }
  [[nodiscard]] static bool looks_unchanged() { return false; }
  [[nodiscard]] static Estimate estimate(Scores scores);
  [[nodiscard]] static int side_of(Scores scores, double x) { return estimate(scores).value > x ? 1 : -1; }

 private:
  double limit_;
};

using PairTest = std::variant<RatioTest, SignTest, ExactTest>;

}  // namespace furlong
