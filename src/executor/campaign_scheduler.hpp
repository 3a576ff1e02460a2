#pragma once

#include <span>

#include "executor/group_scheduler.hpp"

namespace furlong {

/// Plays a campaign's groups in turn. It projects the number of comparisons from the groups seen, gives each its first
/// round before it shares the rest of a budget among them, and at the end tops up those that lost a verdict at the
/// final number.
class CampaignScheduler {
 public:
  using Play = std::function<void(size_t group, const CampaignLimits&, size_t worker)>;

  /// `others` are in the results, or will be, and in none of these groups.
  CampaignScheduler(std::span<const GroupScheduler> groups, ComparisonCount others,
                    std::optional<CampaignLimits::Clock::time_point> deadline);

  /// Plays as many groups at a time as there are sets of CPUs.
  void side_by_side(std::vector<std::vector<int>> cpu_sets) { cpu_sets_ = std::move(cpu_sets); }
  void run(const Play& play, const std::function<uint64_t()>& seed = random_seed);

  /// As the results stand.
  [[nodiscard]] ComparisonCount comparisons() const;
  /// The groups that want more runs.
  [[nodiscard]] std::vector<size_t> pending() const;

 private:
  enum class Pass : std::uint8_t { first_rounds, whole };

  [[nodiscard]] bool out_of_time() const { return deadline_ && CampaignLimits::Clock::now() >= *deadline_; }
  /// The deadline of the next of so many groups that share what is left of the budget.
  [[nodiscard]] CampaignLimits::Clock::time_point share_of_budget(std::ptrdiff_t sharers) const;
  /// Whether any group gained a round.
  bool play_pass(const std::vector<size_t>& pass, const Play& play, const std::function<uint64_t()>& seed, Pass kind);

  std::span<const GroupScheduler> groups_;
  ComparisonCount others_;
  std::optional<CampaignLimits::Clock::time_point> deadline_;
  std::vector<std::vector<int>> cpu_sets_;
};

/// The moment at which a budget that starts now is spent.
std::optional<CampaignLimits::Clock::time_point> deadline_after(std::optional<double> budget);

}  // namespace furlong
