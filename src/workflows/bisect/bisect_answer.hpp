#pragma once

#include "model/explanation.hpp"
#include "report/wording.hpp"

namespace furlong {

/// What `furlong bisect` found.
struct BisectAnswer {
  std::string benchmark;
  Keys keys;
  Metric metric;
  std::string label;   ///< Of the comparison that was followed.
  Judgement change{};  ///< A single commit against its parent; else the ends.
  Judgement ends{};
  Strings commits{};                     ///< One, or a range.
  Strings skipped{};                     ///< The commits that could not be measured.
  Strings undecided{};                   ///< Those of them that ran, but too noisily to be placed.
  std::optional<std::string> suspect{};  ///< The search led to it, but it was not proven against its parent.
  bool budget_ran_out = false;
  bool gradual = false;        ///< No single commit was shown to hold much of the change.
  Strings merges{};            ///< Those that were followed to reach the commits.
  std::string merge_advice{};  ///< If the commit is a merge itself.
  std::optional<Explanation> explanation{};
};

std::string bisect_json(const BisectAnswer& answer);
/// `descriptions` has a line for each of the answer's commits.
Document bisect_document(const BisectAnswer& answer, const Strings& descriptions);

}  // namespace furlong
