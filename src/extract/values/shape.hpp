#pragma once

#include <span>

#include "extract/formats/row.hpp"
#include "model/run.hpp"

namespace furlong {

/// Where the numbers of rows go.
struct SampleSink {
  std::function<void(Measurement&, const Spot&)> sample;
  std::function<void(const Spot&, const std::string& cause)> problem;
};

/// Turns the rows of one table into measurements, by the reader's settings. A row with keys and no values gives
/// measurements without a value.
void shape_rows(std::vector<Row>& rows, const Reader& reader, Decimal decimal, const Metrics& metrics,
                const SampleSink& sink);

}  // namespace furlong
