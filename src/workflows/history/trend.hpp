#pragma once

#include "model/selection.hpp"
#include "workflows/history/commit_line.hpp"
#include "workflows/history/finding.hpp"

namespace furlong {

struct TrendPoint {
  const HistoryPoint* point = nullptr;
  const HistoryValue* stored = nullptr;
  double value = 0;  ///< In the trend's unit.
  /// What the value would have been on the machine of the first point, going by the ratios to the anchors. Without a
  /// ratio it is the value.
  double level = 0;
  std::optional<uint32_t> position{};  ///< Of its commit on the branch.
};

/// One series of a history. It refers to the history.
struct Trend {
  SeriesName name;
  std::vector<TrendPoint> points{};  ///< In order, and then the detached ones.
  size_t attached = 0;               ///< The others are of commits that are not on the branch, and enter no finding.
  std::vector<Finding> findings{};   ///< By index.

  [[nodiscard]] std::string label() const;
  [[nodiscard]] bool has_open_regression() const { return std::ranges::any_of(findings, &Finding::is_open_regression); }
};

std::vector<Trend> trends_of(const History& history, const CommitLine& line, const Selection& selection);

/// Sets its findings, from its levels and from the proofs of its own series.
void find_changes(Trend& trend, const std::vector<const Proof*>& proofs,
                  const std::vector<HistoryAcceptance>& acceptances, const CommitLine& line);
/// Whether the acceptance is of the finding's place. Its selection is not looked at.
bool is_named_by(const Finding& finding, const HistoryAcceptance& acceptance, const CommitLine& line);

}  // namespace furlong
