#pragma once

#include "runner/steps.hpp"

namespace furlong {

struct KeptRuns {
  std::map<std::string, size_t> kept;                      ///< By what had put them out of date.
  std::map<std::string, std::set<std::string>> overruled;  ///< By reason, the inputs that changed, unless it names all.
  std::map<std::string, size_t> refused;                   ///< By why they cannot be kept.
  Strings ambiguous;  ///< The cells that more than one former cell could have been.
};

/// Declares the last runs of each selected cell current, unless it has current ones. A cell without any runs takes
/// those of a cell that has left the campaign, if that was the same but for its names.
KeptRuns keep_runs(const BuiltPlan& built);

/// Takes back the last `keep` of the selected cells, and returns the number of its runs.
size_t undo_keep(const BuiltPlan& built);

}  // namespace furlong
