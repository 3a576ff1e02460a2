#pragma once

// Looks in a run's logs for the lines that tell how it ended.

#include "extract/log/log.hpp"
#include "extract/log/pattern.hpp"

namespace furlong {

using Logs = std::vector<const Log*>;

Logs unlabelled(Logs logs);

/// The first one.
std::optional<std::string> line_that_matches(const Pattern& pattern, const Logs& logs);

/// The lines of a log from one to another, both included.
struct Stretch {
  size_t first = 0;
  size_t last = 0;
};

/// Whether the pattern closed some of these rows, and the rest are of a later run that did not get as far.
bool closes_too_early(const Pattern& end, const Log& log, Stretch rows);

/// Milliseconds since 1970 of the first date that one of the patterns finds, in its group `date`.
std::optional<int64_t> stated_date(const std::vector<Pattern>& patterns, const Log& log);

}  // namespace furlong
