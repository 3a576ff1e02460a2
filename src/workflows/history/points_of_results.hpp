#pragma once

#include "store/store.hpp"
#include "workflows/history/open_history.hpp"

namespace furlong {

struct PointsOfResults {
  History added;     ///< A point for each commit, with values alone.
  Strings failures;  ///< The cells that failed, and the results that the point before had and these lack.
};

/// Of results that were made by `run`, `diff` or `import`. `commit` takes the place of theirs, if it is given.
PointsOfResults points_of_results(const Store& store, const Selection& selection, const OpenHistory& open,
                                  const std::string& testbed, const std::optional<std::string>& commit);

}  // namespace furlong
