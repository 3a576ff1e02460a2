#pragma once

#include "extract/values/shape.hpp"

namespace furlong {

/// For rows that have their roles, and would be averaged although they differ in a dropped field. It becomes a fact if
/// the reader lists it under `apart`; any other that holds a label or a setting is a problem.
void part_unlike_rows(std::vector<Row>& rows, const Reader& reader, const MeasurementSink& sink);

}  // namespace furlong
