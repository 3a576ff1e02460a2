#pragma once

#include "extract/formats/row.hpp"

namespace furlong {

/// Moves what `pattern` finds in a field's name out of it, and makes its group `unit` the field's unit.
void take_units_from_names(Row& row, const Pattern& pattern);

}  // namespace furlong
