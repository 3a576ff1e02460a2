#pragma once

#include "store/store.hpp"

namespace furlong {

/// The last usable runs of each planned cell that has no current one.
std::vector<Run> older_runs(const Store& store, const Results& current);

/// The current results, with an axis that sets earlier ones beside them as their baseline. `earlier` is "previous", a
/// date or a results folder.
Results set_against(const Store& store, Results current, const std::string& earlier);

}  // namespace furlong
