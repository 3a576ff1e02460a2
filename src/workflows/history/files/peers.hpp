#pragma once

// Histories that other programs kept. Nothing of their authors is read.

#include "base/files.hpp"
#include "workflows/history/files/records.hpp"

namespace furlong {

struct ImportedHistory {
  History history{};  ///< With warnings for what was passed over.
  /// Keys that tell apart what the source lists under one name. An earlier import of the same values may lack them.
  Strings added_keys{};
  /// Columns that name no series. An earlier import of the same values may have them as keys.
  Strings unused_columns{};
  bool has_python_keys = false;  ///< An earlier import may have spelt their values as Python printed them.
};

/// What the user says of a CSV file's columns.
struct ColumnChoices {
  Strings keys{};
  Strings ignored{};
  Keys directions{};  ///< By metric: higher, lower or neither.

  [[nodiscard]] bool empty() const { return keys.empty() && ignored.empty() && directions.empty(); }
};

ImportedHistory import_asv(const Path& folder);
ImportedHistory import_benchmark_action(const Path& file);
ImportedHistory import_history_csv(const Path& file, const ColumnChoices& choices);

/// Chooses among those by what the path holds.
ImportedHistory import_history(const Path& path, const ColumnChoices& choices);

/// "<function f at 0x7f31>" becomes "<function f>". Python prints another address in each run.
std::string without_addresses(std::string text);

}  // namespace furlong
