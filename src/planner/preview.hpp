#pragma once

#include "planner/plan.hpp"

namespace furlong {

/// What `run` would do about one cell.
struct CellPreview {
  std::string benchmark;
  Keys cell;
  std::string command;
  bool done = false;
  std::string status;                ///< Of its last failed run, or else of its last run; empty if it has none.
  std::string reason;                ///< Why it will run again.
  Keys hooks{};                      ///< Its other commands, by name.
  std::optional<Strings> watched{};  ///< What its last run used; absent until it has been observed.
  bool is_behind_wrapper = false;
};

/// Visits the selected cells in order, and returns the number of comparisons in the stored results. Runs nothing and
/// writes nothing.
size_t preview(Plan& plan, const Store* store, const std::function<void(const CellPreview&)>& visit);

}  // namespace furlong
