#pragma once

#include "planner/durations.hpp"
#include "planner/reconciler.hpp"

namespace furlong {

/// What `run` would do about one cell.
struct CellPreview {
  std::string benchmark;
  Keys cell;
  std::string command;
  bool done = false;
  std::string status;  ///< Of its last failed run, or else of its last run; empty if it has none.
  std::string reason;  ///< Why it will run again.
  Keys hooks{};        ///< Its other commands, by name.
  std::shared_ptr<const WatchedFiles> watched{};  ///< What its last run used; null until it has been observed.
  std::string rule{};                             ///< What takes the place of tracing, if anything does.
  std::string kept_despite{};
};

struct PlanPreview {
  size_t stored_comparisons = 0;
  TimeLeft left{};
  Reconciler::News news{};
};

/// Visits the selected cells in order. Runs nothing and writes nothing.
PlanPreview preview(Plan& plan, const Store* store, bool only_fill,
                    const std::function<void(const CellPreview&)>& visit);

}  // namespace furlong
