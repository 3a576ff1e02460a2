#pragma once

#include "analysis/analysis.hpp"
#include "gate/exit_status.hpp"
#include "model/explanation.hpp"
#include "store/store.hpp"

namespace furlong {

struct GateOptions {
  bool strict = false;
  bool unpaired = false;
  bool just_measured = false;  ///< So a branch that has moved since does not put the results out of date.
  Strings also_judged{};       ///< Metrics that must get a verdict.
};

inline const std::string missing_status = "missing";

/// A variant that has a baseline or a limit, and that failed, lacks a result or is beyond its limit.
struct GateFailure {
  const CellSummary* cell = nullptr;
  std::string status;  ///< Of the failed run, or `missing_status`, or `beyond_limit`.
  std::string evidence;
};

/// Whether a change may go in. It refers to the analysis.
struct Gate {
  ExitStatus status = ExitStatus::fine;
  /// Why the results allow no verdict, with the mend: they have no baseline, were not paired, or were read in doubt.
  std::string refusal;
  std::vector<const Comparison*> comparisons{};  ///< The worst first.
  std::vector<GateFailure> failures{};
  std::vector<const CellSummary*> new_cells{};  ///< The change adds them, and the base cannot run them.
  std::vector<const Comparison*> undecided{};   ///< Those that keep it from passing.
  std::map<const Comparison*, const AcceptRule*> accepted{};
  std::map<const Comparison*, Explanation> explanations{};  ///< For `--explain` to fill.
  std::string change_of_output{};  ///< Where that of the first such variant differs from its baseline's.
  bool has_limits = false;
  size_t limits_kept = 0;
  bool strict = false;
  size_t comparison_count = 0;
  bool same_tree = false;  ///< The revisions to compare do not differ, so nothing ran.
  /// As a fraction, the largest regression that is not ruled out; absent if there is no bound.
  std::optional<double> largest_possible_regression{};
  size_t variants = 0;  ///< The cells that are no baseline, selected or not.
  size_t judged = 0;    ///< Those of them that got a verdict, or failed the gate.
  Remarks remarks{};    ///< The gaps come last, and the gravest of them first.

  [[nodiscard]] size_t count(Verdict verdict) const;
  /// Its regressions and then its speed-ups, the largest of each first.
  [[nodiscard]] std::vector<const Comparison*> changes() const;
  /// Whether it is worse, and not accepted.
  [[nodiscard]] bool fails_for(const Comparison* comparison) const {
    return comparison->judgement.verdict == Verdict::worse && !accepted.contains(comparison);
  }
  /// Whether most comparisons leave a regression as large as the threshold open, or one leaves a large one open.
  [[nodiscard]] bool has_little_evidence() const;
  /// Whether there are comparisons, and both sides of each ran the same bytes on the same inputs.
  [[nodiscard]] bool ran_same_bytes() const;
  [[nodiscard]] Remarks gaps() const;
  /// Whole sentences, if a side failed for want of something that git ignores.
  [[nodiscard]] std::string what_checkouts_lack() const;
  /// Why nothing may be concluded from the comparisons or recorded of them. Empty if they are sound.
  [[nodiscard]] std::string objection() const;
};

/// The one gate. `analysis` is of the results in `store`, which also knows what their runs were made of.
Gate judge_gate(const Store& store, const Analysis& analysis, const Selection& selection, const GateOptions& options);

/// Why no table may show the selected revisions side by side: they did not each run their own code.
Remarks objections_to_revisions(const Store& store, const Analysis& analysis, const Selection& selection);

/// For two revisions that do not differ.
Gate gate_of_same_tree(const std::string& sides);

/// The selected comparisons of judged metrics.
std::vector<const Comparison*> worst_first(const Analysis& analysis, const Selection& selection);

}  // namespace furlong
