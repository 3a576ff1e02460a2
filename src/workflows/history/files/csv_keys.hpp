#pragma once

// Which further columns of a history's CSV name its series. A remark that was taken for a key would move its row to a
// series of its own, and a key that was taken for a remark would join series that are unlike.

#include "base/error.hpp"
#include "base/text.hpp"

namespace furlong {

struct CsvColumn {
  std::string name;
  Strings cells;  ///< One for each row.
};

class KeyFinder {
 public:
  /// Each row has a `moment`: its commit, date or index, as a rank in time.
  explicit KeyFinder(std::vector<size_t> moments) : moments_(std::move(moments)), series_(moments_.size()) {}

  /// For a column that is known to name series.
  void add_key(const CsvColumn& column);
  /// Returns the names of the remarks, and adds the others as keys. Fails if a column could be either.
  Strings find_remarks(std::vector<CsvColumn> columns, const Place& header);
  /// Whether a column of numbers, such as a count of threads, is all that tells the rows of each moment apart.
  [[nodiscard]] bool looks_like_setting(const CsvColumn& column) const;

 private:
  /// Whether it differs within a series.
  [[nodiscard]] bool splits(const CsvColumn& column) const;
  /// Whether it differs between rows of one series at one moment.
  [[nodiscard]] bool tells_rows_apart(const CsvColumn& column) const;
  /// Whether most of its cells come again at another moment, if there is another.
  [[nodiscard]] bool recurs(const CsvColumn& column) const;
  /// Whether its values take turns, and do not just follow each other.
  [[nodiscard]] bool alternates(const CsvColumn& column) const;

  std::vector<size_t> moments_;
  std::vector<size_t> series_;  ///< Of each row, by the keys so far.
};

}  // namespace furlong
