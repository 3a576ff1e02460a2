#pragma once

#include <vector>

#include "extract/formats/row.hpp"

namespace furlong {

/// Applies the reader's `rename` and `fields`, and then drops the rows that `only` and `except` rule out.
void edit_rows(std::vector<Row>& rows, const Reader& reader);

}  // namespace furlong
