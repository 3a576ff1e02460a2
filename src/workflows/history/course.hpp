#pragma once

#include "stats/jumps.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {

/// Those of one series, the oldest first.
using Proofs = std::vector<const Proof*>;

/// The points of a trend from `begin` up to, but without, `end`.
struct Stretch {
  size_t begin = 0;
  size_t end = 0;
};

/// The levels of a trend on a scale on which equal ratios are equal distances, and its points' places on the branch.
/// The scale is the logarithm. Zero lies far below the smallest value, and negative values are mirrored around it.
class Course {
 public:
  /// The proofs are those of its series.
  Course(const Trend& trend, const CommitLine& line, const Proofs& proofs);

  [[nodiscard]] const CommitLine& line() const { return line_; }
  /// How many points are on the branch. The detached ones follow them.
  [[nodiscard]] size_t size() const { return trend_.attached; }
  [[nodiscard]] size_t size_with_detached() const { return readings_.size(); }
  [[nodiscard]] const HistoryPoint& point(size_t i) const { return *trend_.points[i].point; }
  [[nodiscard]] const Commit& commit(size_t i) const { return point(i).commit; }
  [[nodiscard]] const Reading& reading(size_t i) const { return readings_[i]; }
  [[nodiscard]] std::span<const Reading> readings() const { return std::span(readings_).first(size()); }
  [[nodiscard]] std::vector<double> levels(Stretch stretch) const;
  /// What the ratio of a point says of its anchor. Absent if it has none.
  [[nodiscard]] std::optional<double> level_of_anchor(size_t i) const;
  /// The median of the last five points.
  [[nodiscard]] double recent_level() const;
  /// The threshold.
  [[nodiscard]] double limit() const { return limit_; }
  [[nodiscard]] bool is_noisy() const { return is_noisy_; }
  /// Whether it has paired points, and the rounds of none had noise.
  [[nodiscard]] bool is_exact() const { return is_exact_; }
  [[nodiscard]] double worsening(double change) const { return trend_.name.worsening(change); }

  /// How far the true change may be below and above the proof's estimate. Absent if that is not known.
  [[nodiscard]] std::optional<std::pair<double, double>> reach_of(const Proof& proof) const;

  /// The index of the commit's own point, which may be detached.
  [[nodiscard]] std::optional<size_t> point_of(const Commit& commit) const;
  /// That of the first point at or after the commit. Absent if there is none, or the commit is not on the branch.
  [[nodiscard]] std::optional<size_t> index_of(const Commit& commit) const;
  /// That of the last point at or before the commit.
  [[nodiscard]] std::optional<size_t> index_up_to(const Commit& commit) const;

  /// A suspect between two points, with the levels before and after it.
  [[nodiscard]] Finding suspect(size_t before, size_t index, double from, double to) const;

 private:
  [[nodiscard]] double to_scale(double value) const;
  [[nodiscard]] double from_scale(double level) const;
  void learn_from(const Proof& proof);

  const Trend& trend_;
  const CommitLine& line_;
  double limit_;
  double zero_ = 0;  ///< On the scale.
  std::vector<Reading> readings_;
  bool is_noisy_ = false;
  bool is_exact_ = false;
};

}  // namespace furlong
