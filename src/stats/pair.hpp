#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "stats/evidence.hpp"

namespace furlong {

enum class Verdict : std::uint8_t { inconclusive, same, better, worse };

std::string_view verdict_name(Verdict verdict);

/// How a variant compares with a baseline in one metric.
struct Judgement {
  Verdict verdict = Verdict::inconclusive;
  Verdict likely = Verdict::inconclusive;  ///< A hint after 3 to 6 rounds, which never gates.
  size_t rounds = 0;
  /// Plain variant / baseline, and its 95% interval. Absent where values are not positive, or the bound is infinite.
  std::optional<double> ratio{};
  std::optional<double> low{};
  std::optional<double> high{};
  double difference = 0;               ///< The median of variant - baseline.
  std::optional<double> mean_ratio{};  ///< Only where the means tell another story than the verdict.
  bool regression_ruled_out = false;   ///< One as large as the threshold.
  bool timed_out = false;              ///< A run of either side did, and has no number here.

  /// The baseline against the variant.
  [[nodiscard]] Judgement reversed() const;
};

/// The values of a baseline and a variant, round by round, and the evidence so far.
class Pair {
 public:
  Pair(Better better, double threshold, bool exact);

  void add(double baseline, double variant);
  [[nodiscard]] size_t rounds() const { return d_.size(); }
  /// From the running sums alone, so it is cheap enough to ask after every round.
  [[nodiscard]] Verdict verdict(size_t comparisons) const;
  /// Whether a look at round 20, 40 or 80 found no sign of a change, where `--quick` gives up.
  [[nodiscard]] bool looks_unchanged() const { return looks_unchanged_; }
  /// The change as a logarithm, positive where it is worse, with its interval. Needs a round.
  [[nodiscard]] Estimate estimate() const;
  /// +1 if the change is proven to lie above `x`, -1 if below, and else 0.
  [[nodiscard]] int side_of(double x) const;
  [[nodiscard]] Judgement judge(size_t comparisons) const;

  [[nodiscard]] bool has_ratios() const { return !by_sign_; }
  /// The same rounds with `(variant - baseline) / unit` in place of the log ratio, which gives sizes to what has none.
  [[nodiscard]] Pair as_differences(double unit) const;

 private:
  void score(size_t round);
  [[nodiscard]] bool estimate_reaches(const Wager& edge, double side) const;
  [[nodiscard]] Verdict likely() const;

  double sign_;   ///< Makes a worse value positive.
  double limit_;  ///< The threshold as a logarithm.
  bool exact_;
  bool by_sign_ = false;  ///< A value was not positive, so there are no ratios.
  bool looks_unchanged_ = false;
  std::vector<double> baseline_;
  std::vector<double> variant_;
  std::vector<double> d_;
  Wager at_better_;
  Wager at_zero_;
  Wager at_worse_;
};

}  // namespace furlong
