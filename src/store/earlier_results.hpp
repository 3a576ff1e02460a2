#pragma once

#include "store/store.hpp"

namespace furlong {

/// The same results, with the last usable runs of each planned cell that has no current one.
Results with_older_runs(const Store& store, Results results);

/// The current results, with an axis that sets earlier ones beside them as their baseline. `earlier` is "previous", a
/// date or a results folder.
Results set_against(const Store& store, Results current, const std::string& earlier);

}  // namespace furlong
