#pragma once

#include "gate/gate.hpp"
#include "runner/carry_out.hpp"

namespace furlong {

/// A commit as a value of the axis `revision`.
AxisValue commit_value(const std::string& commit, const std::string& build_args, bool must_build = false);

/// One of the many comparisons of a search or a history: its commits are measured, and pass through the gate.
struct CommitComparison {
  CommitComparison(Plan& plan, StoreWriter& store, const RunOptions& options, Progress& progress);

  Played played;
  Analysis analysis;
  Gate gate;
};

}  // namespace furlong
