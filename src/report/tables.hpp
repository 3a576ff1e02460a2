#pragma once

#include "gate/warnings.hpp"
#include "report/wording.hpp"

namespace furlong {

/// The tables, the failed runs and the notes, for text and Markdown. `width` is a terminal's, or 0 for no limit.
Document report_document(const Report& report, size_t width);
std::vector<GridCell> mean_row_cells(const Table& table, const MeanRow& mean_row);
/// A compact one leaves out each cell's mean and largest value, says once what holds for a column, and lets the
/// evidence for a lead go below its row.
Grid table_grid(const Table& table, bool is_compact = false);
/// The scale of each entry of a row: one for all values of a metric.
std::vector<Scale> row_scales(const TableRow& row);
std::vector<GridCell> row_labels(const Table& table, const TableRow& row);
bool is_baseline_column(const Table& table, size_t column);
/// The value or the failure, with what `--best-of` chose and how many runs failed.
GridCell value_text(const Entry& entry, const Scale& scale);
/// The mean and the largest of its values, if it has enough of them.
GridCell extremes_text(const Sample& sample, const Scale& scale);
/// All of that, with the change and the verdict.
GridCell entry_text(const Entry& entry, const Scale& scale, bool with_extremes = true);
void add_failures(Document& document, const Report& report);
void add_remarks(Document& document, const Remarks& remarks);

/// One header for all tables, and no mean rows, so that every line is data. A weighted mean gets a column.
std::string report_csv(const Report& report);
std::string report_json(const Report& report);

}  // namespace furlong
