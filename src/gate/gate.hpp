#pragma once

#include <set>
#include <variant>

#include "analysis/analysis.hpp"
#include "gate/coverage.hpp"
#include "model/explanation.hpp"
#include "model/selection.hpp"

namespace furlong {

using Explanations = std::map<const Comparison*, Explanation>;

struct GateOptions {
  bool strict = false;
  bool unpaired = false;
  std::vector<Gap> gaps{};  ///< Those that the results alone do not show.
  Explanations explanations{};
};

inline const std::string beyond_limit = "beyond_limit";

/// A variant that failed or lacks a result, where its baseline succeeded or it has a limit; or one beyond its limit.
struct GateFailure {
  const CellResult* cell = nullptr;
  std::string status;  ///< Of the failed run, or "missing", or `beyond_limit`.
  std::string evidence;
};

/// Whether a change may go in. It refers to the analysis.
struct Gate {
  enum class Outcome : std::uint8_t { passed = 0, failed = 1, undecided = 3 };

  Outcome outcome = Outcome::passed;
  std::vector<const Comparison*> comparisons;  ///< The worst first.
  std::vector<GateFailure> failures;
  std::vector<const Comparison*> undecided;  ///< Those that keep it from passing.
  std::map<const Comparison*, const AcceptRule*> accepted;
  Explanations explanations;
  bool has_limits = false;
  size_t limits_kept = 0;
  bool strict = false;
  size_t comparison_count = 0;
  bool same_tree = false;  ///< The revisions to compare do not differ, so nothing ran.
  /// As a fraction, the largest regression that is not ruled out; absent if there is no bound.
  std::optional<double> largest_possible_regression;
  Coverage coverage;
  Strings warnings;  ///< Beside the gaps.
  Strings notes;

  [[nodiscard]] size_t count(Verdict verdict) const;
  /// Whether it is worse, and not accepted.
  [[nodiscard]] bool fails_for(const Comparison* comparison) const {
    return comparison->judgement.verdict == Verdict::worse && !accepted.contains(comparison);
  }
  /// Whether most comparisons leave a regression open, or one leaves a large one open.
  [[nodiscard]] bool has_little_evidence() const;
};

/// The results allow no verdict: they have no baseline, were not paired, or were read in doubt.
struct NothingToJudge {
  std::string reason;  ///< With the mend.
};

using GateResult = std::variant<Gate, NothingToJudge>;

GateResult judge_gate(const Analysis& analysis, const Selection& selection, const GateOptions& options);

/// The selected comparisons of judged metrics.
std::vector<const Comparison*> worst_first(const Analysis& analysis, const Selection& selection);

/// The end of a judgement's interval on the worse side, as a plain ratio.
std::optional<double> worst_ratio(const Judgement& judgement, Better better);

}  // namespace furlong
