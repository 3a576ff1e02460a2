#pragma once

#include "extract/formats/row.hpp"

namespace furlong {

/// What the reader's settings and the names in a row say about a column.
struct ColumnSettings {
  bool under_ignore = false;
  bool under_keys = false;
  bool under_values = false;
  bool under_metrics = false;
  bool values_are_listed = false;  ///< The reader has `values`, so no other column is a metric.
  bool left_out_of_facts = false;  ///< The reader has `facts`, without this column.
  bool from_regex = false;
  bool in_long_form = false;       ///< Its row has the fields `metric` and `value`.
  bool describes_another = false;  ///< As `time_unit` does beside `time`.
};

/// What the cells of a column hold.
struct ColumnContent {
  size_t numbers = 0;
  size_t texts = 0;
  bool whole_numbers = true;     ///< Every cell is one, and the heading has no unit.
  bool measured = false;         ///< The heading has a unit, and some cell starts as a number.
  bool named_as_metric = false;  ///< The settings make it a metric in some row.
};

/// What a column's role owes to the rest of its table.
struct TableContent {
  bool has_named_metrics = false;
  /// Rows share their keys, whole numbers could tell them apart, and a metric would be left without those.
  bool lacks_keys = false;
};

/// All that decides a column's role.
struct Column {
  std::string_view name;
  Field::Origin origin = Field::Origin::row;
  ColumnSettings settings{};
  ColumnContent content{};
  TableContent table{};
};

struct Classification {
  Role role = Role::dropped;
  std::string_view reason;  ///< A constant, in words for the user.

  bool operator==(const Classification&) const = default;
};

Classification classify(const Column& column);

/// What `classify` gives, if that does not depend on `content` and `table`. Those can only be worked out once the
/// keys and the named metrics are known.
std::optional<Classification> classify_by_settings(const Column& column);

/// The role of a used reader's column, after the `ignore` and `keys` of the reader that uses it.
Classification reclassify(Classification own, const ColumnSettings& of_user);

/// From the columns that are or could be metrics. `keys_repeat` is costly, and is asked only if it matters.
TableContent table_content(const std::map<std::string, ColumnContent>& columns,
                           const std::function<bool()>& keys_repeat);

std::string_view role_name(Role role);

}  // namespace furlong
