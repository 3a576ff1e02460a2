#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

namespace furlong {

struct CsvRow {
  int line = 0;
  Strings cells;
};

/// A CSV file with the titles above its header, its empty rows and its empty margin taken off.
struct CsvTable {
  CsvRow header;             ///< Without cells if none was found.
  std::vector<CsvRow> rows;  ///< Not padded: a row may have more or fewer cells than the header.
  char separator = ',';
  std::optional<int> open_quote{};  ///< The line of a quote that is never closed.
  int torn_cells = 0;               ///< With half a pair of quotes, as a wrong separator leaves them.
};

using HeaderTest = std::function<bool(const Strings&)>;

/// Finds the separator (comma, semicolon, tab or bar) and the header: the first row that passes the test, or without
/// a test the first that is as wide as the rows below it.
CsvTable parse_csv(std::string_view text, const HeaderTest& is_header = nullptr);

/// Writes rows in which text stays text: a spreadsheet takes none of it for a formula.
class CsvWriter {
 public:
  CsvWriter& text(std::string_view cell);
  CsvWriter& texts(const Strings& cells);
  CsvWriter& number(std::optional<double> cell);
  CsvWriter& end_row();
  /// Hands over what was written so far.
  std::string take() { return std::exchange(text_, {}); }

 private:
  CsvWriter& raw(std::string_view cell);

  std::string text_;
  bool in_row_ = false;
};

// The rows of sums that a spreadsheet adds to a table.

/// Whether the text is a word such as "Total", "Average" or "Summe:".
bool is_summary_label(std::string_view text);

/// Removes each row that is labelled as a total, or not at all, and holds the sums of the rows above it. Fails if the
/// last row looks like a summary in only one of those two ways. A row that `is_data` is never in doubt.
void remove_total_rows(CsvTable& table, const Place& file, const std::function<bool(const CsvRow&)>& is_data = nullptr);

}  // namespace furlong
