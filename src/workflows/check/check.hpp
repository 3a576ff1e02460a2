#pragma once

#include "gate/gate.hpp"

namespace furlong {

struct CheckRequest {
  Selection selection;
  GateOptions options;
  Keys baseline;
  std::optional<double> threshold;
  bool has_tables = false;  ///< They are to be shown beside the verdicts.
};

/// The gate's answer on stored results.
struct Check {
  Check(const Store& store, const CheckRequest& request);

  Analysis analysis;
  Gate gate;
};

}  // namespace furlong
