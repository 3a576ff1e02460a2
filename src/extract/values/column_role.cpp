#include "extract/values/column_role.hpp"

namespace furlong {
namespace {

constexpr Classification ignored_column{Role::dropped, "it is listed under 'ignore'"};
constexpr Classification listed_key{Role::key, "it is listed under 'keys'"};

/// Whole numbers may be a setting of the benchmark, if the user named other columns as the metrics or the heading
/// says so.
bool could_be_setting(std::string_view name, const ColumnContent& content, bool has_named_metrics) {
  return content.numbers > 0 && content.whole_numbers && !content.named_as_metric &&
         (has_named_metrics || names_a_setting(name));
}

/// For a column that is neither key nor metric, for the given reason.
Classification fact_or_dropped(const Column& column, std::string_view reason) {
  if (column.origin == Field::Origin::list) return {Role::dropped, "it is a list, and no metric"};
  if (column.settings.left_out_of_facts) return {Role::dropped, "it is no metric, and is not listed under 'facts'"};
  return {Role::fact, reason};
}

Classification classify_by_content(const Column& column) {
  const ColumnContent& content = column.content;
  if (column.table.lacks_keys && could_be_setting(column.name, content, column.table.has_named_metrics)) {
    if (column.table.has_named_metrics) {
      return fact_or_dropped(column, "keys repeat, and it holds whole numbers and is not named under 'metrics'");
    }
    return fact_or_dropped(column, "keys repeat, and it holds whole numbers under the name of a setting");
  }
  if (content.measured) return {Role::metric, "its heading has a unit"};
  if (content.numbers < content.texts) return fact_or_dropped(column, "most of its cells are text");
  if (content.numbers == 0) return {Role::metric, "its cells hold neither values nor text"};
  if (content.texts == 0) return {Role::metric, "it holds numbers"};
  return {Role::metric, "at least half of its cells are numbers"};
}

}  // namespace

std::optional<Classification> classify_by_settings(const Column& column) {
  const ColumnSettings& settings = column.settings;
  if (settings.under_ignore) return ignored_column;
  const bool names_the_metric = settings.in_long_form && column.name == metric_key;
  if (settings.under_keys && !names_the_metric) return listed_key;
  if (settings.describes_another && !settings.under_metrics) {
    return Classification{Role::companion, "its name says that it describes another column"};
  }
  if (column.origin == Field::Origin::context) {
    return Classification{Role::dropped, "it comes from around the row, and is not listed under 'keys'"};
  }
  if (column.origin == Field::Origin::title) {
    return Classification{Role::key, "it comes from a 'section' title or the 'rows' path"};
  }
  if (settings.under_values) return Classification{Role::metric, "it is listed under 'values'"};
  if (settings.in_long_form && column.name == "value") {
    return Classification{Role::metric, "it holds the value of the metric that its row names"};
  }
  if (settings.values_are_listed) return fact_or_dropped(column, "it is not listed under 'values'");
  if (settings.in_long_form) return fact_or_dropped(column, "its row has its metric in 'metric' and 'value'");
  if (settings.under_metrics) return Classification{Role::metric, "it is named under 'metrics'"};
  if (settings.from_regex) return Classification{Role::metric, "it is a field of a regex reader, and no key"};
  return std::nullopt;
}

Classification classify(const Column& column) {
  if (const std::optional<Classification> settled = classify_by_settings(column)) return *settled;
  return classify_by_content(column);
}

Classification reclassify(Classification own, const ColumnSettings& of_user) {
  if (own.role == Role::companion || own.role == Role::dropped) return own;
  if (of_user.under_ignore) return ignored_column;
  if (of_user.under_keys && own.role == Role::fact) return listed_key;
  return own;
}

TableContent table_content(const std::map<std::string, ColumnContent>& columns,
                           const std::function<bool()>& keys_repeat) {
  TableContent table;
  table.has_named_metrics =
      std::ranges::any_of(columns, [](const auto& entry) { return entry.second.named_as_metric; });
  bool has_setting = false;
  bool leaves_a_metric = false;
  for (const auto& [name, content] : columns) {
    if (could_be_setting(name, content, table.has_named_metrics)) {
      has_setting = true;
    } else if (content.numbers > 0 || content.named_as_metric) {
      leaves_a_metric = true;
    }
  }
  table.lacks_keys = has_setting && leaves_a_metric && keys_repeat();
  return table;
}

std::string_view role_name(Role role) {
  switch (role) {
    case Role::key: return "key";
    case Role::metric: return "metric";
    case Role::fact: return "fact";
    case Role::companion: return "companion";
    case Role::dropped: break;
  }
  return "dropped";
}

}  // namespace furlong
