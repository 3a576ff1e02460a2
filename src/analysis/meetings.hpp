#pragma once

// Whether rivals ran the same things, and which keys keep them apart if they did not.

#include "analysis/table.hpp"

namespace furlong {

/// A value of one rival in one row. Both count from 0, and the values of a row follow each other.
struct RivalValue {
  size_t row;
  size_t rival;
  const Sample* sample;
  const Table* table;

  [[nodiscard]] Keys keys_of_row() const { return sample->keys().without(table->column_keys); }
};

/// Keys for which each rival has its own value, such as a batch size that was tuned for it. No rival has two values
/// that differ in them alone, so they only split rows that would otherwise be one.
struct Parting {
  Strings keys{};
  std::vector<size_t> joined_rows{};  ///< For each value, its row without those keys. Empty if there are none.
};
Parting find_parting(std::span<const RivalValue> values);

/// The keys of which two rivals have no value in common.
Strings keys_never_shared(std::span<const RivalValue> values, size_t one, size_t other);

}  // namespace furlong
