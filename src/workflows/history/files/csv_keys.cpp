#include "workflows/history/files/csv_keys.hpp"

#include <map>
#include <set>

#include "base/numbers.hpp"

namespace furlong {
namespace {

bool is_named_as_key(const CsvColumn& column) {
  return contains(Strings{"test", "testbed", "branch", "series", "name"}, lower(column.name));
}

bool is_named_as_remark(const CsvColumn& column) {
  static const Strings words =
      split_list("remark,note,comment,annotation,description,message,subject,author,committer,url,link,stddev,stdev");
  std::string name = lower(column.name);
  if (name.ends_with('s')) name.pop_back();
  return contains(words, name.substr(name.find_last_of(" _-") + 1));
}

bool is_always_filled(const CsvColumn& column) { return !contains(column.cells, ""); }

bool has_fractions(const CsvColumn& column) {
  return std::ranges::any_of(column.cells, [](const std::string& cell) {
    return !parse_integer(cell) && (parse_double(cell) || parse_double(replace_all(cell, ",", ".")));
  });
}

/// Sentences on some of the rows.
bool is_occasional_prose(const CsvColumn& column) {
  const auto filled = std::ssize(column.cells) - std::ranges::count(column.cells, "");
  const auto is_prose = [](const std::string& cell) {
    return !cell.starts_with('-') && std::ranges::count(cell, ' ') >= 2;
  };
  return !is_always_filled(column) && 2 * std::ranges::count_if(column.cells, is_prose) > filled;
}

using MomentSpans = std::map<std::string_view, std::pair<size_t, size_t>>;

/// The first and the last moment of each value.
MomentSpans spans_of_values(const CsvColumn& column, const std::vector<size_t>& moments) {
  MomentSpans spans;
  for (size_t row = 0; row < moments.size(); ++row) {
    auto& [first, last] = spans.try_emplace(column.cells[row], moments[row], moments[row]).first->second;
    first = std::min(first, moments[row]);
    last = std::max(last, moments[row]);
  }
  return spans;
}

template <typename GroupOf>
bool differs_within_groups(const CsvColumn& column, const GroupOf& group_of) {
  std::map<decltype(group_of(0)), std::string_view> firsts;
  for (size_t row = 0; row < column.cells.size(); ++row) {
    if (firsts.try_emplace(group_of(row), column.cells[row]).first->second != column.cells[row]) return true;
  }
  return false;
}

}  // namespace

void KeyFinder::add_key(const CsvColumn& column) {
  std::map<std::pair<size_t, std::string_view>, size_t> numbers;
  for (size_t row = 0; row < series_.size(); ++row)
    series_[row] = numbers.try_emplace({series_[row], column.cells[row]}, numbers.size()).first->second;
}

bool KeyFinder::splits(const CsvColumn& column) const {
  return differs_within_groups(column, [&](size_t row) { return series_[row]; });
}

bool KeyFinder::tells_rows_apart(const CsvColumn& column) const {
  return differs_within_groups(column, [&](size_t row) { return std::pair(series_[row], moments_[row]); });
}

bool KeyFinder::recurs(const CsvColumn& column) const {
  if (std::ranges::count(moments_, 0U) == std::ssize(moments_)) return true;
  const MomentSpans spans = spans_of_values(column, moments_);
  const auto again = std::ranges::count_if(column.cells, [&](const std::string& cell) {
    return !cell.empty() && spans.at(cell).first != spans.at(cell).second;
  });
  return 2 * again >= std::ssize(column.cells) - std::ranges::count(column.cells, "");
}

bool KeyFinder::alternates(const CsvColumn& column) const {
  std::vector<std::pair<size_t, size_t>> spans = listed(std::views::values(spans_of_values(column, moments_)));
  std::ranges::sort(spans);
  return std::ranges::adjacent_find(spans, [](auto a, auto b) { return b.first < a.second; }) != spans.end();
}

bool KeyFinder::looks_like_setting(const CsvColumn& column) const {
  if (!is_always_filled(column) || has_fractions(column) || !tells_rows_apart(column) || !recurs(column)) return false;
  std::set<std::tuple<size_t, size_t, std::string_view>> places;
  std::set<std::pair<size_t, size_t>> occasions;
  for (size_t row = 0; row < series_.size(); ++row) {
    places.emplace(series_[row], moments_[row], column.cells[row]);
    occasions.emplace(series_[row], moments_[row]);
  }
  // A few commits that were measured again are no such pattern.
  return 2 * places.size() >= 3 * occasions.size();
}

Strings KeyFinder::find_remarks(std::vector<CsvColumn> columns, const Place& header) {
  // The likeliest keys come first, since each key leaves less for the next to tell apart.
  std::ranges::stable_sort(columns, {}, [](const CsvColumn& column) {
    return std::tuple(!is_named_as_key(column), is_named_as_remark(column), !is_always_filled(column),
                      has_fractions(column));
  });
  const auto is_plainly_key = [&](const CsvColumn& column) {
    if (is_named_as_key(column)) return true;
    const bool is_filled = is_always_filled(column);
    if (is_named_as_remark(column)) return is_filled && tells_rows_apart(column) && recurs(column);
    return recurs(column) && (tells_rows_apart(column) || (is_filled && !has_fractions(column) && alternates(column)));
  };
  std::vector<const CsvColumn*> others;
  for (const CsvColumn& column : columns) {
    if (is_plainly_key(column)) {
      add_key(column);
    } else {
      others.push_back(&column);
    }
  }
  Strings remarks;
  for (const CsvColumn* column : others) {
    if (!is_named_as_remark(*column) && !splits(*column)) continue;
    const bool would_join_tests = is_always_filled(*column) && tells_rows_apart(*column) && !has_fractions(*column);
    if (would_join_tests || (!is_named_as_remark(*column) && !is_occasional_prose(*column))) {
      fail(header,
           "the column '{0}' changes over time, and may name series or only remark on them; give --key '{0}' for a "
           "series of each of its values, or --ignore '{0}' to leave it out",
           column->name);
    }
    remarks.push_back(column->name);
  }
  return remarks;
}

}  // namespace furlong
