#pragma once

#include "ingest/import.hpp"
#include "runner/steps.hpp"

namespace furlong {

struct Adoption {
  ImportSummary logs;
  Strings without_cell;  ///< Logs whose keys no selected cell has.
  Strings ambiguous;     ///< For each log that is not the only one of exactly one cell, why.
  Strings measured;      ///< Logs whose cells have runs of their own.
  Strings without_log;   ///< Selected cells that still have no run.
  Strings warnings;
};

/// Makes logs the finished runs of the cells that their names stand for.
Adoption adopt_logs(const ImportRequest& request, const BuiltPlan& built);

}  // namespace furlong
