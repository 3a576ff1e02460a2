#pragma once

#include "analysis/summaries.hpp"
#include "provenance/places.hpp"

namespace furlong {

/// What kinds of code the timed runs of a cell used, and so which profilers can see it.
struct CodeThatRan {
  /// `folders` hold the cell's sources and builds.
  CodeThatRan(const CellSummary& cell, const PathNames& names, const std::vector<Path>& folders);

  bool may_have_machine_code = false;  ///< Of the user's own.
  bool may_have_runtime = false;       ///< One that has a profiler.
  Strings opaque;                      ///< The other interpreters.
  std::vector<Path> installations;     ///< Of all interpreters.
  Path java;
};

}  // namespace furlong
