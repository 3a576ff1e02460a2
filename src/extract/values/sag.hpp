#pragma once

#include <span>

#include "base/units.hpp"

namespace furlong {

/// The share of its speed that a row lost from its first samples to its last, as a negative fraction. Absent unless it
/// lost more than 2%. Samples that get faster show a warm-up, and no sag.
std::optional<double> sag_of(std::span<const double> samples, Better better);

}  // namespace furlong
