#pragma once

#include "analysis/summariser.hpp"

namespace furlong {

/// The summaries of all groups: everything that can be said of the current runs, whatever a report then selects.
class Analysis : Immovable {
 public:
  explicit Analysis(Results results, const Scope& scope = {});

  [[nodiscard]] const Results& results() const { return results_; }
  /// In the campaign's order.
  [[nodiscard]] auto cells() const {
    return cells_ | std::views::transform([](const CellSummary* cell) -> const CellSummary& { return *cell; });
  }
  [[nodiscard]] auto samples() const {
    return cells() | std::views::transform(&CellSummary::samples) | std::views::join;
  }
  [[nodiscard]] const std::vector<const Comparison*>& comparisons() const { return comparisons_; }
  [[nodiscard]] size_t comparison_count() const { return count_; }
  [[nodiscard]] bool has_values() const;

  [[nodiscard]] const Keys& baseline(const BenchmarkInfo& definition) const { return summariser_.baseline(definition); }
  [[nodiscard]] const Strings& compared_keys(const BenchmarkInfo& definition) const {
    return summariser_.compared_keys(definition);
  }
  /// Any sample against any other of the same row, by their paired rounds if they have some.
  [[nodiscard]] Comparison between(const Sample& reference, const Sample& other) const;
  /// Only the verdict, which is quick. Absent unless the campaign set the two against each other in rounds.
  [[nodiscard]] std::optional<Verdict> paired_verdict(const Sample& reference, const Sample& other) const;

  // Each of these is in the order of first use.
  [[nodiscard]] Strings axes() const;
  [[nodiscard]] Strings output_keys() const;
  /// The fields of the axes, and the facts of the runs.
  [[nodiscard]] Strings fact_names() const;

 private:
  void refuse_unknown_baseline(const Keys& baseline) const;

  Results results_;
  Summariser summariser_;
  size_t count_;
  std::deque<GroupSummary> groups_;
  std::vector<CellSummary*> cells_;
  std::vector<const Comparison*> comparisons_;
};

/// The number of paired comparisons that the results were searched with. It keeps nothing, so they may be of any size.
size_t count_comparisons(const Results& results);

}  // namespace furlong
