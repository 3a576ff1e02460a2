#pragma once

#include "stats/bisection.hpp"
#include "workflows/bisect/commit_comparison.hpp"

namespace furlong {

/// Finds the commit that changed a metric. Each step is a plan of its own, in one results folder, so a search that
/// was stopped finds its builds and rounds again.
class Bisector {
 public:
  /// Makes the campaign that compares these revisions.
  using MakeCampaign = std::function<Campaign(const std::vector<AxisValue>& revisions)>;

  /// `commits` run from the good one to the bad one.
  Bisector(const Repository& repository, std::vector<AxisValue> commits, MakeCampaign make, Selection selection,
           StoreWriter& store, RunOptions options, Progress& progress);

  /// The comparison that is followed: of those in which the ends differ, the largest, and a worse one before a better.
  struct Target {
    std::string benchmark;
    Keys cell;  ///< Without the revision.
    Keys output_keys;
    Metric metric;
    Pair ends;

    /// Of its cell alone.
    [[nodiscard]] Selection selection() const;
    [[nodiscard]] std::string label() const {
      const Keys keys = cell.with(output_keys);
      return keys.empty() ? metric.name : metric.name + " of " + cell_label(benchmark, keys);
    }
  };
  /// Fails if they do not differ.
  Target compare_ends();
  /// Two of the commits in paired rounds. Absent if one of them does not give the target.
  std::optional<Pair> duel(const Target& target, size_t earlier, size_t later, const PairIsEnough& is_enough);
  /// Why the gate did not let the last duel count, if it did not.
  [[nodiscard]] const std::string& objection() const { return objection_; }
  Bisection search(const Target& target);
  [[nodiscard]] const Budget& budget() const { return budget_; }

 private:
  [[nodiscard]] Campaign campaign_for(size_t earlier, size_t later) const;

  const Repository& repository_;
  std::vector<AxisValue> commits_;
  MakeCampaign make_;
  Selection selection_;
  StoreWriter& store_;
  RunOptions options_;
  Progress& progress_;
  Budget budget_;
  double steps_left_ = 0;       ///< How many comparisons share what is left of the budget.
  bool was_cut_short_ = false;  ///< A comparison of this pass has used up its share.
  /// By its commits, what each comparison last gave. It stands once the budget is spent.
  std::map<std::pair<size_t, size_t>, std::optional<Pair>> outcomes_;
  std::string objection_;
  std::set<size_t> met_;  ///< The commits that `--fresh` and `--rebuild` have been applied to.
};

}  // namespace furlong
