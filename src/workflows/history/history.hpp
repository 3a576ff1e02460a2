#pragma once

// What a history holds: points, proofs and acceptances. Each is written once and never changed.

#include "base/keys.hpp"
#include "base/units.hpp"
#include "model/commit.hpp"

namespace furlong {

/// One number that is followed over time. A host's name is never among its keys.
struct SeriesName {
  std::string benchmark;
  Keys keys{};
  std::string metric{};
  std::string unit{};
  Better better = Better::neither;
  double threshold = 0.02;

  /// The same whatever its unit and settings are.
  [[nodiscard]] std::string identity() const { return benchmark + '\0' + metric + '\0' + keys.identity(); }
  /// Positive if the change is for the worse, and 0 if the metric has no direction.
  [[nodiscard]] double worsening(double change) const {
    if (better == Better::neither) return 0;
    return better == Better::lower ? change : -change;
  }
  /// For selections.
  [[nodiscard]] Keys all_keys() const { return keys.with({{benchmark_key, benchmark}, {metric_key, metric}}); }
};

inline const std::string testbed_key = "testbed";

/// A ratio from paired rounds, with its 95% interval if that has bounds.
struct MeasuredRatio {
  double value = 1;
  std::optional<double> low{};
  std::optional<double> high{};
};

struct HistoryValue {
  uint32_t series = 0;  ///< Its place in the history's list.
  double value = 0;
  double anchor_value = 0;
  std::optional<MeasuredRatio> ratio{};  ///< To the anchor, which ran in the same rounds.
};

struct HistoryPoint {
  Commit commit{};
  std::optional<int64_t> index{};  ///< Its place, if it came with neither a commit nor a date.
  int64_t measured_ms = 0;         ///< 0 if that is not known.
  std::string scope{};             ///< Points of one campaign and testbed share an anchor.
  Commit anchor{};
  Commit next_anchor{};  ///< Set if the anchor moves with this point.
  int rounds = 0;
  Keys machine{};
  std::string definition{};  ///< A digest of the campaign's settings.
  std::vector<HistoryValue> values{};
  std::string record{};  ///< The name of the file that it was read from, without its folder.

  [[nodiscard]] bool is_of_its_anchor() const { return !anchor.hash.empty() && anchor.hash == commit.hash; }
  /// By furlong. What came from another tool's files has neither an anchor nor a machine.
  [[nodiscard]] bool was_measured() const { return !anchor.hash.empty() || !machine.empty(); }
};

/// What measuring two commits again has shown of one series.
struct Proof {
  enum class Outcome : uint8_t { unproven, dismissed, proven };

  uint32_t series = 0;
  Commit from{};
  Commit to{};
  Outcome outcome = Outcome::unproven;
  std::optional<MeasuredRatio> ratio{};  ///< Of the culprit against its parent, or else of `to` against `from`.
  bool is_worse = false;
  size_t rounds = 0;
  Commit last_good{};  ///< A proven change came after this, and no later than `first_bad`.
  Commit first_bad{};
  size_t commits = 0;        ///< How many that leaves.
  bool is_of_drift = false;  ///< It spans all since the last known level, and not one step.
  /// `from` is the last commit without a regression. It is `dismissed` if `to` is back at that level.
  bool is_of_fix = false;
  bool is_finished = true;  ///< Or else the budget ended the search for the commit.
  std::string remark{};
  int64_t made_ms = 0;
};

/// Of the changes that are placed after `since`, and end with `commit`.
struct HistoryAcceptance {
  Commit commit{};
  std::optional<Commit> since{};  ///< Without it, wherever they begin.
  std::string reason{};
  Strings only{};
  Strings except{};
  bool is_undone = false;  ///< It takes the earlier ones back.
  int64_t made_ms = 0;
};

/// An import has read the values of some points otherwise, so other points take their place.
struct Replacement {
  Strings outdated{};  ///< By their records.
  Strings current{};
  int64_t made_ms = 0;
};

struct History {
  std::vector<SeriesName> series;  ///< A series is listed once for each unit and set of settings that it has had.
  std::vector<HistoryPoint> points;
  std::vector<Proof> proofs;
  std::vector<HistoryAcceptance> acceptances;
  std::vector<Replacement> replacements;
  Strings warnings;  ///< Of the files that could not be read.
};

}  // namespace furlong
