#pragma once

#include "base/units.hpp"

namespace furlong {

/// Which way is better for a metric that nobody has given a direction. Times and sizes are better lower, and rates
/// higher, except those of failures. Where the name or the unit speaks against that, it is `neither`.
Better guess_direction(std::string_view name, std::string_view unit);

}  // namespace furlong
