#pragma once

#include <functional>
#include <vector>

#include "extract/values/table_columns.hpp"
#include "model/run.hpp"

namespace furlong {

/// Where the numbers of rows go.
struct MeasurementSink {
  std::function<void(Measurement&, const Row&)> measurement;
  std::function<void(const Spot&, const std::string& cause)> problem;
  RoleListener column{};
};

/// Turns the rows of one table into measurements, by the reader's settings. A row with keys and no values gives
/// measurements without a value.
void shape_rows(std::vector<Row>& rows, const Reader& reader, Decimal decimal, const Metrics& metrics,
                const MeasurementSink& sink);

}  // namespace furlong
