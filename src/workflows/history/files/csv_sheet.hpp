#pragma once

#include "base/csv.hpp"
#include "workflows/history/files/csv_keys.hpp"
#include "workflows/history/files/peers.hpp"

namespace furlong {

/// A history's CSV file as columns, with the place of each row in time. Its summary rows are left out.
class CsvSheet {
 public:
  CsvSheet(const Path& file, const ColumnChoices& choices);

  [[nodiscard]] size_t rows() const { return lines_.size(); }
  [[nodiscard]] Place header() const { return {file_.file, header_line_}; }
  [[nodiscard]] Place place_of(size_t row) const { return {file_.file, lines_[row]}; }
  [[nodiscard]] const CsvColumn* find(std::string_view name) const;
  /// Empty if there is no such column.
  [[nodiscard]] const std::string& cell(size_t row, std::string_view name) const;
  /// The columns without a fixed meaning, in their order, except those that the user ignores.
  [[nodiscard]] std::vector<const CsvColumn*> further_columns() const;
  /// Those that the user ignores, and that which gave the date or its time of day under another name.
  [[nodiscard]] const Strings& unused_columns() const { return unused_; }
  /// The column's own spelling of a name that a flag gave.
  [[nodiscard]] const std::string& column_named(const std::string& name, std::string_view flag) const;

  /// Without readings. Fails if the row has no valid commit, date or index.
  [[nodiscard]] HistoryPoint point_at(size_t row) const;

 private:
  void take_columns(CsvTable table);
  void take_time_column(const Strings& chosen);

  Place file_;
  int header_line_ = 0;
  std::vector<int> lines_;
  std::vector<CsvColumn> columns_;
  Strings unused_;
};

}  // namespace furlong
