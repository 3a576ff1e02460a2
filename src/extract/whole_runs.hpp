#pragma once

#include <unordered_map>

#include "extract/findings.hpp"
#include "extract/formats/row.hpp"
#include "model/run.hpp"

namespace furlong {

/// Notices when the repeats that one reader finds in a log are of several whole runs, which may differ in something
/// that the log does not show.
class WholeRuns {
 public:
  /// `part` is the same for the rows of one table or JSON value.
  void note(const Measurement& measurement, const Spot& spot, size_t part);
  /// Runs are also told by the reader's `end`, and by the log's first line coming again.
  void report(const Reader& reader, const Log& log, const Findings& findings) const;

 private:
  struct Series {
    std::string label;
    size_t part = 0;
    size_t first_line = 0;
    size_t last_line = 0;
    bool spans_parts = false;
  };

  std::vector<Series> series_;
  std::unordered_map<std::string, size_t> index_;
  std::string metric_;  ///< One is enough, since a run that comes again repeats them all.
  LineCounter counter_;
};

/// The named groups of a reader's `end` are facts of the rows above it.
class ClosingLines {
 public:
  explicit ClosingLines(const Reader& reader)
      : end_(reader.end && !reader.end->names().empty() ? &*reader.end : nullptr) {}

  /// Rows must come in the order of the log.
  void add_facts(Measurement& measurement, const Spot& spot);

 private:
  const Pattern* end_;
  size_t valid_until_ = 0;
  Keys facts_;
};

}  // namespace furlong
