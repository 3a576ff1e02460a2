#include "extract/formats/aligned.hpp"

#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "base/units.hpp"

namespace furlong {
namespace {

using Words = std::vector<std::string_view>;

/// Splits at blanks, except at a single space that `joins` the words on either side.
template <typename Joins>
Words split_blanks(std::string_view line, Joins joins) {
  Words words;
  for (size_t at = line.find_first_not_of(" \t"); at != line.npos;) {
    const size_t end = std::min(line.find_first_of(" \t", at), line.size());
    const std::string_view word = line.substr(at, end - at);
    if (!words.empty() && words.back().end() + 1 == word.begin() && line[at - 1] == ' ' && joins(words.back(), word)) {
      words.back() = {words.back().begin(), word.end()};
    } else {
      words.push_back(word);
    }
    at = line.find_first_not_of(" \t", end);
  }
  return words;
}

Words at_wide_gaps(std::string_view line) {
  return split_blanks(line, [](std::string_view, std::string_view) { return true; });
}

/// Keeps "1.2 ms" and "3 ± 0.1" together.
Words at_every_gap(std::string_view line) {
  return split_blanks(line, [](std::string_view before, std::string_view word) {
    return word == "±" || word == "+/-" || before.ends_with("±") || before.ends_with("+/-") ||
           (is_digit(before.back()) && !is_digit(word[0]) && parse_unit(word).known);
  });
}

bool starts_as_number(std::string_view cell) {
  const Quantity quantity = parse_quantity(cell);
  return quantity.kind == Quantity::Kind::ambiguous ||
         (quantity.kind == Quantity::Kind::number && (quantity.unit.empty() || parse_unit(quantity.unit).known));
}

bool is_number_or_gap(std::string_view cell) {
  return starts_as_number(cell) || parse_quantity(cell).kind == Quantity::Kind::missing;
}

/// A leading `#` marks the header as a comment. Blanking it keeps the columns where they are.
std::string without_comment_sign(std::string_view header) {
  std::string line(header);
  const size_t first = line.find_first_not_of(" \t");
  if (first != line.npos && line[first] == '#' && first + 1 < line.size() && is_space(line[first + 1])) {
    line[first] = ' ';
  }
  return line;
}

/// The splits of a line that give as many cells as there are columns.
std::vector<Strings> splits_into(std::string_view line, size_t columns) {
  std::vector<Strings> splits;
  Words words = at_every_gap(line);
  for (const Words& cells : {words, at_wide_gaps(line)}) {
    if (cells.size() == columns) splits.emplace_back(cells.begin(), cells.end());
  }
  return splits;
}

}  // namespace

bool AlignedTable::could_be_header(std::string_view line) {
  const Words cells = at_wide_gaps(line);
  return std::ranges::any_of(line, is_letter) &&
         std::ranges::none_of(cells.size() > 1 ? cells : at_every_gap(line),
                              [](std::string_view cell) { return starts_as_number(cell) && !cell.ends_with('%'); });
}

std::vector<Strings> AlignedTable::ways_to_split(std::string_view header) {
  const std::string line = without_comment_sign(header);
  const Words wide = at_wide_gaps(line);
  const Words narrow = split_blanks(line, [](std::string_view before, std::string_view word) {
    return is_one_of(word[0], "([") || std::ranges::count(before, '(') > std::ranges::count(before, ')');
  });
  // A long heading may leave only one space behind the unit of the one before.
  const Words after_units =
      split_blanks(line, [](std::string_view before, std::string_view) { return !is_one_of(before.back(), ")]"); });
  std::vector<Strings> ways;
  for (const Words& words : {wide, narrow, after_units}) {
    if (words.size() > 1) add_once(ways, Strings(words.begin(), words.end()));
  }
  return ways;
}

std::optional<AlignedTable> AlignedTable::start(std::string_view header, const Strings& headings,
                                                std::string_view first_row) {
  AlignedTable table;
  table.headings_ = headings;
  for (size_t at = 0; const std::string& heading : headings) {
    at = header.find(heading, at);
    if (at == header.npos || has_text(header, "\t")) {
      table.spans_.clear();
      break;
    }
    const size_t column = display_width(header.substr(0, at));
    table.spans_.emplace_back(column, column + display_width(heading));
    at += heading.size();
  }

  std::vector<Strings> splits = splits_into(first_row, headings.size());
  const bool header_is_wide = at_wide_gaps(header).size() > 1;
  if (header_is_wide) {
    if (std::optional<Strings> cells = table.under_headings(first_row)) splits.push_back(*cells);
  }
  for (const Strings& cells : splits) {
    const auto numbers = static_cast<size_t>(std::ranges::count_if(cells, starts_as_number));
    const bool is_prose = header_is_wide && at_wide_gaps(first_row).size() == 1 && 2 * numbers < cells.size();
    if (numbers == 0 || is_prose) continue;
    for (const std::string& cell : cells) table.numeric_.push_back(is_number_or_gap(cell));
    return table;
  }
  return std::nullopt;
}

std::optional<Strings> AlignedTable::under_headings(std::string_view line) const {
  const Words words = at_wide_gaps(line);
  if (spans_.empty() || words.size() >= spans_.size() || has_text(line, "\t")) return std::nullopt;
  Strings cells(spans_.size());
  for (const std::string_view word : words) {
    const size_t begin = display_width({line.begin(), word.begin()});
    const auto under = [&](const auto& span) {
      return begin < span.second && span.first < begin + display_width(word);
    };
    if (std::ranges::count_if(spans_, under) != 1) return std::nullopt;
    std::string& cell = cells[static_cast<size_t>(std::ranges::find_if(spans_, under) - spans_.begin())];
    if (!cell.empty()) return std::nullopt;
    cell = word;
  }
  return cells;
}

std::optional<Strings> AlignedTable::cells(std::string_view line, bool below_a_row) const {
  std::vector<Strings> splits = splits_into(line, headings_.size());
  const bool is_wide = at_wide_gaps(line).size() > 1;
  if (below_a_row && is_wide) {
    if (std::optional<Strings> placed = under_headings(line)) splits.push_back(*placed);
  }
  const auto wanted = static_cast<size_t>(std::ranges::count(numeric_, true));
  std::optional<Strings> damaged;
  for (Strings& cells : splits) {
    size_t good = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (numeric_[i] && is_number_or_gap(cells[i])) ++good;
    }
    if (good == wanted) return std::move(cells);
    if (below_a_row && (is_wide || 2 * good >= wanted) && !damaged) damaged = std::move(cells);
  }
  return damaged;
}

std::optional<Strings> AlignedTable::wrapped_cells(std::string_view name, std::string_view rest) const {
  const Words words = at_wide_gaps(name);
  if (words.size() != 1 || numeric_[0]) return std::nullopt;
  std::optional<Strings> cells = under_headings(rest);
  if (!cells || !cells->front().empty() || std::ranges::none_of(*cells, starts_as_number)) return std::nullopt;
  cells->front() = words.front();
  return cells;
}

bool AlignedTable::is_broken_row(std::string_view line) const {
  const Words words = at_every_gap(line);
  if (words.empty() || (words.size() == 1 && !numeric_[0])) return false;
  return std::all_of(words.begin() + (numeric_[0] ? 0 : 1), words.end(), starts_as_number) &&
         (numeric_[0] || at_wide_gaps(line).size() > 1);
}

}  // namespace furlong
