#pragma once

#include "gate/warnings.hpp"
#include "report/wording.hpp"

namespace furlong {

/// The tables, the failed runs and the notes, for text and Markdown.
Document report_document(const Report& report);
std::vector<GridCell> mean_row_cells(const Table& table, const MeanRow& mean_row);
Grid table_grid(const Table& table);
/// The scale of each entry of a row: one for all values of a metric.
std::vector<Scale> row_scales(const TableRow& row);
GridCell entry_text(const Entry& entry, const Scale& scale);
void add_failures(Document& document, const Report& report);
void add_remarks(Document& document, const Remarks& remarks);

/// One header for all tables, and no mean rows, so that every line is data.
std::string report_csv(const Report& report);
std::string report_json(const Report& report);

}  // namespace furlong
