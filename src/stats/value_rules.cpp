#include "stats/value_rules.hpp"

#include <algorithm>

namespace furlong {
namespace {

constexpr double separation_evidence = 250;
constexpr double stall_evidence = 1000;
constexpr double stall_suspicion = 1.2;
constexpr std::array<double, 2> stall_sizes{1.25, 2};
constexpr std::array<double, 2> stall_stakes{0.6, 0.95};
constexpr double level_rounding = 1e-12;

double mean_wealth(const std::array<double, 4>& logarithms) {
  double total = 0;
  for (const double each : logarithms) total += std::exp(std::min(each, 500.0));
  return total / static_cast<double>(logarithms.size());
}

}  // namespace

void Separation::add(const std::optional<Levels>& levels) {
  ++rounds_;
  has_gap_ |= !levels;
  if (!levels) return;
  baseline_ = {std::min(baseline_.least, levels->baseline), std::max(baseline_.most, levels->baseline)};
  variant_ = {std::min(variant_.least, levels->variant), std::max(variant_.most, levels->variant)};
}

Verdict Separation::verdict(double limit, const EvidenceLevel& level) const {
  const auto is_beyond = [&](const Span& a, const Span& b) {
    const double gap = a.least - b.most;
    return !has_gap_ && gap > 0 && gap >= limit - level_rounding && rounds_ >= rounds_to_separate(level);
  };
  if (is_beyond(variant_, baseline_)) return Verdict::worse;
  return is_beyond(baseline_, variant_) ? Verdict::better : Verdict::inconclusive;
}

int rounds_to_separate(const EvidenceLevel& level) {
  // Of the C(2n, n) ways to deal 2n values to the sides, one has them apart in a given direction.
  int rounds = 0;
  for (double ways = 1; ways < separation_evidence * level.factor();) {
    ++rounds;
    ways = ways * (4 * rounds - 2) / rounds;
  }
  return rounds;
}

void Stalls::add(const Levels& levels) {
  baseline_sum_ += std::exp(levels.baseline);
  variant_sum_ += std::exp(levels.variant);
  squared_differences_ += std::pow(std::exp(levels.variant) - std::exp(levels.baseline), 2);
  const double change = levels.variant - levels.baseline;
  const double direction = change > 0 ? 1 : -1;
  const auto reaches = [&](double size) { return std::abs(change) >= std::log(size) - level_rounding; };
  if (!reaches(stall_sizes.front())) return;
  ++(change > 0 ? counts_.variant : counts_.baseline);
  size_t bettor = 0;
  for (const double size : stall_sizes) {
    for (const double stake : stall_stakes) {
      if (reaches(size)) {
        on_worse_.at(bettor) += std::log1p(stake * direction);
        on_better_.at(bettor) += std::log1p(-stake * direction);
      }
      ++bettor;
    }
  }
}

Verdict Stalls::verdict(double limit, size_t comparisons) const {
  if (!are_suspected(limit)) return Verdict::inconclusive;
  const double proof = stall_evidence * EvidenceLevel(comparisons).factor();
  if (change_of_means() > 0) return mean_wealth(on_worse_) >= proof ? Verdict::worse : Verdict::inconclusive;
  return mean_wealth(on_better_) >= proof ? Verdict::better : Verdict::inconclusive;
}

bool Stalls::are_suspected(double limit) const {
  if (counts_.variant + counts_.baseline == 0 || std::abs(change_of_means()) < limit) return false;
  return std::max(mean_wealth(on_worse_), mean_wealth(on_better_)) > stall_suspicion;
}

bool Stalls::are_open(double limit, double large, size_t rounds) const {
  constexpr size_t rounds_for_a_hiccup = 100;  // no number of rounds might outweigh one pause of the machine
  if (counts_.variant <= (rounds >= rounds_for_a_hiccup ? 1U : 0U)) return false;
  const bool are_suspicious = are_suspected(limit) && counts_.variant > counts_.baseline;
  const double two_errors = 2 * std::sqrt(squared_differences_) / baseline_sum_;
  return change_of_means() > 0 && change_of_means() + (are_suspicious ? two_errors : 0) > large;
}

double share_of_missed_stalls(size_t rounds) { return 1 - std::pow(0.05, 1 / static_cast<double>(rounds)); }

}  // namespace furlong
