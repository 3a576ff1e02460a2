#include "extract/formats/match_checks.hpp"

#include <cctype>

namespace furlong {
namespace {

bool is_alphabetic(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

/// A text that has a line end at every place outside it.
struct Padded {
  std::string_view text;
  char operator[](size_t at) const { return at < text.size() ? text[at] : '\n'; }
};

size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<size_t>(part.data() - text.data());
}

/// Whether a comma between digits may belong to one number, as in "took 1,100 ms", and not just part a list's cells.
bool comma_is_in_number(std::string_view text, size_t comma) {
  static const Pattern number(R"(\A(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|(?:\d+|\d{1,3}(?:\.\d{3})+),\d+)[.,]?\z)");
  const size_t begin = text.find_last_not_of("0123456789.,", comma) + 1;
  const size_t end = std::min(text.find_first_not_of("0123456789.,", comma), text.size());
  return number.occurs_in(text.substr(begin, end - begin)) && !is_alphabetic(Padded{text}[begin - 1]);
}

/// Whether the character at `gap`, which follows a digit, and what comes after it go on with the same number.
bool joins_digits(std::string_view text, size_t gap) {
  const Padded at{text};
  if (!is_digit(at[gap - 1])) return false;
  if (is_one_of(at[gap], "eE") && is_one_of(at[gap + 1], "+-") && is_digit(at[gap + 2])) return true;
  if (!is_digit(at[gap + 1])) return false;
  if (at[gap] == ',') return comma_is_in_number(text, gap);
  const bool three_follow = is_digit(at[gap + 2]) && is_digit(at[gap + 3]) && !is_digit(at[gap + 4]);
  return is_one_of(at[gap], ".eE") || (is_one_of(at[gap], "'_") && three_follow);
}

bool starts_inside_number(std::string_view text, size_t begin) {
  const Padded at{text};
  if (!is_digit(at[begin]) && !(at[begin] == '.' && is_digit(at[begin + 1]))) return false;
  if (is_digit(at[begin - 1]) || (is_one_of(at[begin - 1], "-.") && is_one_of(at[begin - 2], " \t=:("))) return true;
  const bool in_exponent = is_one_of(at[begin - 1], "+-") && is_one_of(at[begin - 2], "eE");
  return joins_digits(text, begin - (in_exponent ? 2 : 1));
}

bool ends_inside_number(std::string_view text, size_t end) {
  const Padded at{text};
  if (!is_digit(at[end - 1])) return false;
  // Zeros at the end of a fraction change nothing.
  const bool in_fraction = at[end] == '.' || at[text.find_last_not_of("0123456789", end - 1)] == '.';
  const size_t past_zeros = std::min(text.find_first_not_of('0', at[end] == '.' ? end + 1 : end), text.size());
  if (in_fraction && !is_digit(at[past_zeros]) && !is_one_of(at[past_zeros], "eE")) return false;
  return is_digit(at[end]) || joins_digits(text, end);
}

/// Whether other text starts right at a number's last digit, and the next line could be the number's rest.
bool is_interrupted(std::string_view text, size_t end) {
  const Padded at{text};
  if (!is_digit(at[end - 1]) && at[end - 1] != '.') return false;
  if (!is_alphabetic(at[end]) && at[end] != '[' && !(is_one_of(at[end], "-:/") && is_digit(at[end + 1]))) return false;
  const std::string_view near = text.substr(end, 1000);
  const std::string_view rest = near.substr(0, near.find('\n'));
  const char next = at[end + rest.size() + 1];
  return (is_digit(next) || next == '.') && has_text(rest, " ") &&
         !parse_unit(rest.substr(0, rest.find_first_of(" ,;)"))).known;
}

/// The place after the bracket that closes the one at `open`.
size_t past_group(std::string_view source, size_t open) {
  int depth = 0;
  bool in_class = false;
  for (size_t at = open; at < source.size(); ++at) {
    const char c = source[at];
    if (c == '\\') ++at;
    if (c == '[' || c == ']') in_class = c == '[';
    if (!in_class && c == '(') ++depth;
    if (!in_class && c == ')') --depth;
    if (depth == 0) return at + 1;
  }
  return source.size();
}

}  // namespace

MatchChecks::MatchChecks(const Pattern& pattern) : pattern_(pattern) {
  const std::string_view source = pattern.source();
  for (const std::string& name : pattern.names()) {
    const size_t label = source.find('<' + name + '>');
    const size_t open = source.rfind('(', label);
    if (label == source.npos || open == source.npos) continue;
    std::string_view before = source.substr(0, open);
    if (before.ends_with('?')) before.remove_suffix(1);
    const std::string_view after = source.substr(past_group(source, open));
    for (const std::string_view anything : {".*", ".+", "\\S*", "\\S+"}) {
      if (before.ends_with(anything)) add_once(open_before_, name);
      if (after.starts_with(anything)) add_once(open_after_, name);
    }
  }
}

void MatchChecks::check(std::string_view text, const Pattern::Match& match, Row& row) const {
  check_numbers(text, match, row);
  if (match.groups.size() > 1) check_for_second_row(text, match, row);
}

void MatchChecks::check_numbers(std::string_view text, const Pattern::Match& match, Row& row) const {
  for (const auto& [name, group] : match.groups) {
    if (group.empty()) continue;
    const size_t begin = offset_in(text, group);
    const size_t end = begin + group.size();
    const bool open_start = begin == match.begin || std::ranges::count(open_before_, name) > 0;
    const bool open_end = end == match.end || std::ranges::count(open_after_, name) > 0;
    if ((open_start && starts_inside_number(text, begin)) || (open_end && ends_inside_number(text, end))) {
      row.flaws.push_back(
          {std::string(name),
           fmt::format("a match takes only a piece of a number: '{}' for {}; let the pattern take all of "
                       "it, as [-+\\d.,e]+ does, or spell out the sign at which it is to be cut",
                       group, name)});
    } else if (open_end && is_interrupted(text, end)) {
      row.flaws.push_back({std::string(name),
                           fmt::format("other output may have split a number: '{}' for {}; send that output elsewhere, "
                                       "or let the pattern spell out what follows the number",
                                       group, name)});
    }
  }
}

/// A row that lacks its end makes a pattern run on into the next one, where it could have started anew.
void MatchChecks::check_for_second_row(std::string_view text, const Pattern::Match& match, Row& row) const {
  const auto& [name, first] = match.groups.front();
  const size_t first_begin = offset_in(text, first);
  const size_t first_end = first_begin + first.size();
  const size_t last_begin = offset_in(text, match.groups.back().second);
  if (last_begin <= first_end) return;
  const std::string_view label = trim(text.substr(match.begin, first_begin - match.begin));
  const std::string_view between = text.substr(first_end, last_begin - first_end);
  const bool has_label = std::ranges::any_of(label, is_alphabetic);
  const size_t again = std::min(has_label ? between.find(label) : between.npos, between.find('\n'));
  if (again == between.npos) return;

  constexpr size_t reach = 4096;
  const size_t limit = std::min(text.find('\n', match.end + reach), text.size());
  const std::optional<Pattern::Match> second = pattern_.find(text.substr(0, limit), first_end + again);
  if (!second || second->groups.empty()) return;
  const auto& [second_name, second_first] = second->groups.front();
  const size_t second_begin = offset_in(text, second_first);
  if (second_name != name || second_begin >= last_begin || trim(second_first).empty() || second_first == first) return;
  const bool both_numbers = parse_double(trim(first)) && parse_double(trim(second_first));
  const bool same_label = has_label && label == trim(text.substr(second->begin, second_begin - second->begin));
  // A pattern that starts with any word can start anew nearly anywhere, which says nothing.
  if (!both_numbers && !same_label && text.substr(0, second_begin).back() != '\n') return;
  row.flaws.push_back(
      {"", fmt::format("a match runs on into the next row: it starts at {0} '{1}' and passes {0} '{2}', "
                       "so the first row lacks its end or other output split it",
                       name, trim(first), trim(second_first))});
}

}  // namespace furlong
