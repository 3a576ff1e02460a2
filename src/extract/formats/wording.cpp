#include "extract/formats/wording.hpp"

#include <span>

#include "base/numbers.hpp"
#include "base/units.hpp"

namespace furlong {
namespace {

/// The bytes of "µ" and of most letters beyond ASCII are among these. Those of drawn bars and signs start with 0xE2.
bool starts_word(char c) { return is_letter(c) || (static_cast<unsigned char>(c) >= 0xC2 && c != '\xE2'); }

/// Words and numbers, without the signs between them. A time, a date or "3/10" is one number.
std::vector<std::string_view> parts_of_line(std::string_view line) {
  const auto joins_digits = [&](size_t at) {
    return is_one_of(line[at], ".,:/T-e") && at + 1 < line.size() && is_one_of(line[at + 1], "0123456789+-");
  };
  std::vector<std::string_view> parts;
  for (size_t at = 0; at < line.size();) {
    size_t end = at + 1;
    if (is_digit(line[at])) {
      while (end < line.size() && (is_digit(line[end]) || joins_digits(end))) ++end;
    } else if (starts_word(line[at])) {
      while (end < line.size() && (starts_word(line[end]) || (static_cast<unsigned char>(line[end]) >> 6U) == 2)) ++end;
    }
    if (is_digit(line[at]) || starts_word(line[at])) parts.push_back(line.substr(at, end - at));
    at = end;
  }
  return parts;
}

/// A label stands before its value, and other measurements mostly follow it.
bool number_names_test(std::string_view before, std::string_view number, std::string_view after, bool is_in_label) {
  if (number.find_first_not_of("0123456789,") != number.npos || names_a_counter(before)) return false;
  if (names_a_setting(before) || names_a_setting(after)) return true;
  const Unit unit = parse_unit(after);
  return is_in_label && !before.empty() && unit.over != "s" && unit.over != "%";
}

std::string telling_words(std::string_view line, bool is_label, bool follows_number = false) {
  const std::vector<std::string_view> parts = parts_of_line(line);
  std::string words;
  std::string_view last_word;
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_number = is_digit(parts[i].front());
    // A program prints 999 us and then 1.1 ms, but 4 KB and 4 MB before a result are two tests.
    const Unit unit = follows_number && !is_number ? parse_unit(parts[i]) : Unit{};
    const bool is_telling =
        is_number ? number_names_test(last_word, parts[i], i + 1 < parts.size() ? parts[i + 1] : "", is_label)
                  : !unit.known || (is_label && unit.over != "s");
    if (is_telling) words.append(parts[i]) += ' ';
    if (!is_number) last_word = parts[i];
    follows_number = is_number;
  }
  return words;
}

/// The whole number with which a line starts, unless it is large enough to be a time.
std::optional<int64_t> leading_number(std::string_view line) {
  constexpr int64_t least_time = 1'000'000'000;
  const std::vector<std::string_view> parts = parts_of_line(line);
  const std::optional<int64_t> number = parts.empty() ? std::nullopt : parse_integer(replace_all(parts[0], ",", ""));
  return number < least_time ? number : std::nullopt;
}

}  // namespace

Wording::Wording(std::string_view text, const Pattern::Match& match, size_t from) {
  constexpr size_t reach = 300;
  const size_t first = std::min(text.find_first_not_of('\n', match.begin), match.end);
  from = std::clamp(from, first - std::min(first, reach), first);
  const std::vector<std::string_view> above = split(text.substr(from, first - from), '\n');
  const bool starts_mid_line = from > 0 && text[from - 1] != '\n';
  shares_line_ = starts_mid_line && above.size() == 1;
  for (size_t i = starts_mid_line ? 1 : 0; i + 1 < above.size(); ++i) {
    if (std::ranges::any_of(above[i], starts_word)) heading_ = above[i];
  }
  size_t at = first - above.back().size();
  for (const auto& [name, group] : match.groups) {
    const auto begin = static_cast<size_t>(group.data() - text.data());
    if (begin < at) continue;  // it lies inside another
    pieces_.emplace_back(text.substr(at, begin - at));
    at = begin + group.size();
  }
  const std::string_view rest = text.substr(at, reach);
  pieces_.emplace_back(rest.substr(0, rest.find('\n')));
}

Wording::Words Wording::words() const {
  Words words{telling_words(pieces_.front(), true), "", telling_words(heading_, false), std::nullopt};
  if (!shares_line_) words.line_counter = leading_number(pieces_.front());
  for (const std::string& piece : std::span(pieces_).subspan(1)) {
    // Where a pattern spans lines, it passes over other output.
    if (!has_text(piece, "\n")) words.after += telling_words(piece, false, true);
  }
  return words;
}

bool Wording::is_followed_by(const Wording& later) {
  if (!words_) words_ = words();
  const Words next = later.words();
  if (later.shares_line_) return next.before.empty() || (' ' + words_->before).ends_with(' ' + next.before);
  // The headings of two tests are alike in form, and a message that happens to stand there is not.
  const bool has_other_heading = next.heading != words_->heading &&
                                 std::ranges::count(next.heading, ' ') == std::ranges::count(words_->heading, ' ');
  const std::optional<int64_t> last = std::exchange(words_->line_counter, next.line_counter);
  const bool counts_on = !last || next.line_counter == last || next.line_counter == *last + 1;
  return next.before == words_->before && next.after == words_->after && !has_other_heading && counts_on;
}

bool names_a_counter(std::string_view name) {
  static const Strings counters = split_list(
      "i, it, iter, iteration, run, round, rep, repeat, repetition, try, trial, attempt, step, epoch, pass, sample, "
      "measurement, loop, lap, frame, seed, seq, index, of, pid, time, timestamp, date, start, end, "
      "jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec");
  return std::ranges::any_of(words_of_name(name), [](const std::string& word) { return contains(counters, word); }) &&
         !names_a_setting(name);
}

bool names_a_setting(std::string_view name) {
  static const Pattern words(
      R"((?i)\A(?:(?:n|num|nr|#)[ _-]?)?(?:threads?|procs?|processes|ranks?|nodes?|cores?|cpus?|gpus?|workers?|jobs|)"
      R"(clients?|connections?|concurrency|streams?|level|depth|batch|(?:\w+[ _-]?)?size|seq[ _-]?len)(?:[ _-]?count)?\z)");
  return words.occurs_in(name);
}

}  // namespace furlong
