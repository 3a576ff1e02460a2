#pragma once

#include <span>

#include "extract/values/table_columns.hpp"
#include "model/run.hpp"

namespace furlong {

/// Where the numbers of rows go.
struct MeasurementSink {
  /// The samples are those that the row declares, in order and in the measurement's unit.
  std::function<void(Measurement&, const Row&, std::span<const double> samples)> measurement;
  std::function<void(const Spot&, const std::string& cause)> problem;
  RoleListener column{};
};

/// Turns the rows of one table into measurements, by the reader's settings. A row with keys and no values gives
/// measurements without a value.
void shape_rows(std::vector<Row>& rows, const Reader& reader, Decimal decimal, const Metrics& metrics,
                const MeasurementSink& sink);

/// For rows that have their roles, and would be averaged although they differ in a dropped field. It becomes a fact if
/// the reader lists it under `apart`; any other that holds a label or a setting is a problem.
void part_unlike_rows(std::vector<Row>& rows, const Reader& reader, const MeasurementSink& sink);

/// Applies the reader's `rename` and `fields`, and then drops the rows that `only` and `except` rule out.
void edit_rows(std::vector<Row>& rows, const Reader& reader);

}  // namespace furlong
