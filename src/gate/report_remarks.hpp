#pragma once

#include "analysis/table.hpp"
#include "gate/remark.hpp"

namespace furlong {

/// How to read a report's numbers, and what was seen that makes them doubtful.
Remarks remarks_on(const Report& report);

}  // namespace furlong
