#pragma once

// The rows of sums that a spreadsheet adds to a table.

#include "base/csv.hpp"
#include "base/error.hpp"

namespace furlong {

/// Whether the text is a word such as "Total", "Average" or "Summe:".
bool is_summary_label(std::string_view text);

/// Removes each row that is labelled as a total, or not at all, and holds the sums of the rows above it. Fails if the
/// last row looks like a summary in only one of those two ways. A row that `is_data` is never in doubt.
void remove_total_rows(CsvTable& table, const Place& file, const std::function<bool(const CsvRow&)>& is_data = nullptr);

}  // namespace furlong
