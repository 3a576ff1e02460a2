#pragma once

#include <span>

#include "executor/group_scheduler.hpp"

namespace furlong {

/// Plays a campaign's groups in turn. It projects the number of comparisons from the groups seen, shares the budget
/// among the groups left, and at the end tops up those that lost a verdict at the final number.
class CampaignScheduler {
 public:
  using Play = std::function<void(size_t group, const Pace&, size_t worker)>;

  /// `other_comparisons` are in the results and in none of these groups.
  CampaignScheduler(std::span<const GroupScheduler> groups, size_t other_comparisons,
                    std::optional<Pace::Clock::time_point> deadline);

  /// Plays as many groups at a time as there are sets of CPUs.
  void side_by_side(std::vector<std::vector<int>> cpu_sets) { cpu_sets_ = std::move(cpu_sets); }
  /// Groups that run elsewhere and have no comparisons yet, and that will have as many as these.
  void expect_elsewhere(size_t groups) { unseen_elsewhere_ = groups; }
  void run(const Play& play, const std::function<uint64_t()>& seed = random_seed);

  /// As the results stand.
  [[nodiscard]] size_t comparisons() const;
  /// The groups that want more runs.
  [[nodiscard]] std::vector<size_t> pending() const;

 private:
  [[nodiscard]] bool out_of_time() const { return deadline_ && Pace::Clock::now() >= *deadline_; }
  /// Whether any group gained a round.
  bool play_pass(const std::vector<size_t>& pass, const Play& play, const std::function<uint64_t()>& seed);

  std::span<const GroupScheduler> groups_;
  size_t other_comparisons_;
  std::optional<Pace::Clock::time_point> deadline_;
  std::vector<std::vector<int>> cpu_sets_;
  size_t unseen_elsewhere_ = 0;
};

/// The moment at which a budget that starts now is spent.
std::optional<Pace::Clock::time_point> deadline_after(std::optional<double> budget);

}  // namespace furlong
