#pragma once

#include "analysis/effects.hpp"
#include "analysis/ranking.hpp"
#include "report/document.hpp"
#include "report/presentation.hpp"

namespace furlong {

/// Which column is best overall, which is best for each value of a key, and what each option does.
struct Summary {
  std::vector<Ranking> rankings;
  std::string by;
  std::vector<BestFor> best_for;
  std::vector<Effect> effects;
  std::string workload;
  std::vector<const Comparison*> changes;  ///< From a baseline, in judged metrics.

  /// What `--best-of` chose for one variant in one case.
  struct Choice {
    Keys keys;
    Keys variant;
    Keys values;
  };
  std::vector<Choice> chosen{};

  /// Those that are worth a line of text: of options with few values, unless the ranking is of that key alone.
  [[nodiscard]] std::vector<const Effect*> main_effects() const;
};

constexpr std::string_view nothing_is_ranked = "Nothing is ranked, as no two columns have values of a judged metric.";

/// Without `by`, it takes the first key of the rows, if that has few enough values.
Summary make_summary(const Report& report, const std::optional<std::string>& by = std::nullopt);

/// How many of the changes are for the worse and for the better.
std::string changes_headline(const Summary& summary, const Report& report);
/// Who is first in a ranking and how surely, or why nobody is.
std::string ranking_headline(const Ranking& ranking, const Presentation& presentation);
/// "better in 50 groups", or nothing where no group was a fair trial.
std::string effect_verdict(const Effect& effect);
/// Each ranking is cut after `most_ranks`.
Document summary_document(const Summary& summary, const Presentation& presentation, size_t most_ranks = SIZE_MAX);
/// What `--best-of` chose.
Document choices_document(const Summary& summary, const Presentation& presentation);
std::string summary_json(const Summary& summary, const Report& report);

}  // namespace furlong
