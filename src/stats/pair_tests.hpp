#pragma once

#include <variant>

#include <cmath>
#include "stats/evidence.hpp"
#include "stats/value_rules.hpp"

namespace furlong {

// The tests that judge a pair. Each is given every round's score as it comes, positive where the variant is worse, and
// is asked with all the scores so far. A `limit` is the threshold as a logarithm. A new kind of evidence is a type with
// the same members, added to `PairTest`.

/// A `large_regression` as a logarithm.
inline double large_change(double limit) { return std::log1p(large_regression(std::expm1(limit))); }

/// One round.
struct Scored {
  double score = 0;
  std::optional<Levels> levels{};  ///< Absent unless both values are positive.
};

using Scores = std::span<const double>;

/// Bets on the direction alone, for values that have no ratios. Its scores are -1, 0 and 1.
class SignTest {
 public:
  void add(const Scored& round);
  [[nodiscard]] Decision decide(Scores scores, const EvidenceLevel& level) const;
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

/// Bets on log ratios: a change needs a proven direction and an estimate beyond the threshold. Where the bettors
/// prove none, separation or stalls may.
class RatioTest {
 public:
  explicit RatioTest(double limit) : at_better_{-limit}, at_worse_{limit}, large_(large_change(limit)) {}

  void add(const Scored& round);
  [[nodiscard]] Decision decide(Scores scores, const EvidenceLevel& level) const;
  [[nodiscard]] bool rules_out_regression() const;
  void forget_stalls() { stalls_.start_afresh(); }
  /// In the typical round.
  [[nodiscard]] bool rules_out_large_regression() const { return below_large_.reaches(strong_evidence); }
  [[nodiscard]] bool has_open_stalls(size_t rounds) const { return stalls_.are_open(at_worse_.x, large_, rounds); }
  /// Absent unless they are suspected.
  [[nodiscard]] std::optional<StallCounts> stalls() const;
  [[nodiscard]] bool looks_unchanged() const { return direction_.looks_unchanged() && !stalls(); }
  [[nodiscard]] static Estimate estimate(Scores scores) { return estimate_change(scores); }
  [[nodiscard]] static int side_of(Scores scores, double x) { return SignTest::side_of(scores, x); }

 private:
  [[nodiscard]] Verdict by_betting(Scores scores, const EvidenceLevel& level) const;

  Separation separation_;
  Stalls stalls_;
  SignTest direction_;
  Wager at_better_;
  Wager at_worse_;
  double large_;
  Wealth below_large_;
};

/// For a metric without noise: the median decides, from the first round on.
class ExactTest {
 public:
  explicit ExactTest(double limit) : limit_(limit) {}

  void add(const Scored& /*round*/) {}
  [[nodiscard]] Decision decide(Scores scores, const EvidenceLevel& level) const;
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
