#pragma once

#include "extract/log/log_search.hpp"
#include "extract/reader_config.hpp"
#include "model/run.hpp"

namespace furlong {

/// What the readers made of a run's output, apart from its numbers.
struct ReadOutcome {
  Logs logs;            ///< All that were looked at.
  std::string problem;  ///< The first thing that could not be read.
  bool found_nothing = false;
};

/// Gives a run, which has its `ending` and its measurements, the first status that applies and the evidence for it.
void set_status(Run& run, const ReaderConfig& config, const std::vector<Log>& streams, const ReadOutcome& found);

/// A line for each failure rule with `warn` that applies.
Keys warnings_of_rules(const Run& run, const ReaderConfig& config, const Logs& logs);

}  // namespace furlong
