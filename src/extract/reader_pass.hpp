#pragma once

#include <list>

#include "extract/extract.hpp"
#include "extract/log/log_search.hpp"

namespace furlong {

/// What the readers found in a run's output.
struct Extracted {
  std::vector<Measurement> measurements;
  Strings promoted;            ///< The facts that became keys.
  std::string problem;         ///< The first thing that could not be read.
  bool found_nothing = false;  ///< That problem is a reader that found no row.
  Logs logs;                   ///< All that were looked at. They point into the output and into `files`.
  std::list<Log> files;
};

/// Runs each reader over the streams or files that it names.
Extracted run_readers(const ReaderConfig& config, const Output& output, const Trace& trace);

/// Reads a log in a known format again without what other writers may have put into it. If that gives other results,
/// the first ones cannot be trusted, and this returns why.
std::string doubt_after_second_look(const ReaderConfig& config, const Output& output, const Extracted& first);

}  // namespace furlong
