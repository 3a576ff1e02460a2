#pragma once

#include "gate/coverage.hpp"
#include "model/selection.hpp"
#include "store/store.hpp"

namespace furlong {

enum class Revisions : std::uint8_t { just_measured, may_have_moved };

/// What a gate must say of the code that its runs measured: that it has changed since, or that the revisions which it
/// compares did not each run their own.
std::vector<Gap> code_gaps(const Store& store, const Results& results, const Selection& selection,
                           Revisions revisions = Revisions::may_have_moved);

}  // namespace furlong
