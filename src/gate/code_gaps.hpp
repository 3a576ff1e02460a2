#pragma once

#include "analysis/analysis.hpp"
#include "gate/remark.hpp"
#include "model/selection.hpp"
#include "store/store.hpp"

namespace furlong {

/// What a gate must say of the code that its runs measured: that it has changed since, or that the revisions which it
/// compares did not each run their own.
Remarks code_gaps(const Store& store, const Analysis& analysis, const Selection& selection, bool just_measured);

}  // namespace furlong
