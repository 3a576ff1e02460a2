#pragma once

#include "model/selection.hpp"
#include "workflows/history/commit_line.hpp"

namespace furlong {

struct TrendPoint {
  const HistoryPoint* point = nullptr;
  const HistoryValue* stored = nullptr;
  double value = 0;  ///< In the trend's unit.
  /// What the value would have been on the machine of the first point, going by the ratios to the anchors. Without a
  /// ratio it is the value.
  double level = 0;
};

/// A history is looked at every night, so each suspect counts as this many comparisons when it is measured again.
constexpr size_t looks_of_a_suspect = 10;

/// A step or a creep, and what is known of it.
struct Finding {
  enum class State : std::uint8_t { suspect, unproven, dismissed, proven, accepted, fixed };

  size_t index = 0;  ///< Of its first changed point.
  size_t from = 0;   ///< The points between which it is to be proven.
  size_t to = 0;
  bool is_creep = false;
  State state = State::suspect;
  std::optional<double> ratio{};  ///< Absent where the values are not all positive.
  double change = 0;              ///< The logarithm of the ratio, or else the difference.
  bool is_worse = false;
  const Proof* proof = nullptr;
  const HistoryAcceptance* acceptance = nullptr;

  [[nodiscard]] bool is_open_regression() const { return state == State::proven && is_worse; }
  [[nodiscard]] bool needs_proof() const {
    return state == State::suspect || (state == State::proven && !proof->is_finished);
  }
};

/// One series of a history. It refers to the history.
struct Trend {
  SeriesName name;
  std::vector<TrendPoint> points{};  ///< In order, and then the detached ones.
  size_t attached = 0;               ///< The others are of commits that are not on the branch, and enter no finding.
  std::vector<Finding> findings{};   ///< By index.

  [[nodiscard]] std::string label() const;
};

std::vector<Trend> trends_of(const History& history, const CommitLine& line, const Selection& selection);

/// Sets its findings, from its levels and from the proofs of its own series.
void find_changes(Trend& trend, const std::vector<const Proof*>& proofs,
                  const std::vector<HistoryAcceptance>& acceptances, const CommitLine& line);

}  // namespace furlong
