#include "extract/formats/line_words.hpp"

#include "base/numbers.hpp"
#include "base/units.hpp"
#include "extract/log/pattern.hpp"

namespace furlong {
namespace {

/// The bytes of "µ" and of most letters beyond ASCII are among these. Those of drawn bars and signs start with 0xE2.
bool starts_word(char c) { return is_letter(c) || (static_cast<unsigned char>(c) >= 0xC2 && c != '\xE2'); }

size_t end_of_word(std::string_view text, size_t at) {
  const auto is_in_word = [](char c) { return starts_word(c) || (static_cast<unsigned char>(c) >> 6U) == 2; };
  while (at < text.size() && is_in_word(text[at])) ++at;
  return text.substr(at).starts_with("++") ? at + 2 : at;
}

/// A time, a date, an address or "3/10" is one number.
size_t end_of_number(std::string_view text, size_t at) {
  if (text.substr(at).starts_with("0x"))
    return std::min(text.find_first_not_of("0123456789abcdefABCDEF", at + 2), text.size());
  const auto joins_digits = [&] {
    return is_one_of(text[at], ".,:/T-e") && at + 1 < text.size() && is_one_of(text[at + 1], "0123456789+-");
  };
  while (at < text.size() && (is_digit(text[at]) || joins_digits())) ++at;
  return at;
}

/// What stands after a number, up to a blank or a closing sign.
std::string_view token_at(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(std::min(text.find_first_not_of(' ', at), text.size()));
  return rest.substr(0, rest.find_first_of(" \t,;:.=)]|0123456789"));
}

size_t end_of(std::string_view token, std::string_view text) {
  return static_cast<size_t>(token.data() - text.data()) + token.size();
}

/// A date, a time of day, a time since the start in brackets, a process id as syslog has it, or an address.
bool is_stamp(std::string_view before, std::string_view number, std::string_view after) {
  if (has_text(number, ":") || number.starts_with("0x")) return true;
  if (trim(before).ends_with('[') && (has_text(number, ".") || (after.starts_with("]:") && !has_text(number, "/"))))
    return true;
  static const Pattern date(
      R"(\A(?:(?:19|20)\d\d[-/.]\d\d[-/.]\d\d|\d\d?[-/.]\d\d?[-/.]20\d\d|1[5-9]\d{8,}(?:\.\d+)?)\z)");
  return number.size() >= std::string_view("1/1/2000").size() && date.occurs_in(number);
}

}  // namespace

void LineWords::add(std::string_view text, Part part) {
  size_t at = 0;
  if (part == Part::after_value && parse_unit(token_at(text, 0)).known) at = end_of(token_at(text, 0), text);
  for (std::string_view word; at < text.size();) {
    if (is_digit(text[at])) {
      at = add_number(text, at, std::exchange(word, {}), part);
    } else if (starts_word(text[at])) {
      word = text.substr(at, end_of_word(text, at) - at);
      words_.append(word) += ' ';
      at += word.size();
    } else {
      ++at;
    }
  }
}

size_t LineWords::add_number(std::string_view text, size_t at, std::string_view word_before, Part part) {
  size_t end = end_of_number(text, at);
  const std::string_view digits = text.substr(at, end - at);
  if (is_stamp(text.substr(0, at), digits, text.substr(end))) return end;
  const std::string_view suffix = token_at(text, end);
  const Unit unit = parse_unit(suffix);
  const bool is_ordinal = contains(Strings{"st", "nd", "rd", "th"}, std::string(suffix));
  if (unit.known || is_ordinal) end = end_of(suffix, text);
  const std::string_view word_after = token_at(text, end);
  const bool is_share = unit.over == "%" && unit.under.empty();
  const bool is_progress = is_share && (word_after == "done" || word_after.starts_with("complete"));
  if (unit.known && (is_share ? part != Part::label : unit.over == "s" || !unit.under.empty())) return end;
  if (word_after == "per" || token_at(text, end_of(word_after, text)) == "per") return end;

  const bool is_whole = digits.find_first_not_of("0123456789,") == digits.npos;
  const double value = parse_double(replace_all(digits.substr(0, digits.find('/')), ",", "")).value_or(0) * unit.scale;
  const bool stands_alone = at == 0 || is_one_of(text[at - 1], " [(#");
  Number::Kind kind = Number::Kind::open;
  if (is_progress || names_a_counter(is_ordinal ? word_after : word_before)) {
    kind = Number::Kind::counter;
  } else if (names_a_setting(word_before) || names_a_setting(word_after) || is_ordinal ||
             (part == Part::label && is_whole && !word_before.empty())) {
    kind = Number::Kind::setting;
  } else if (stands_alone && !unit.known && ((words_.empty() && is_whole) || has_text(digits, "/"))) {
    kind = Number::Kind::position;
  }
  constexpr double least_measured_count = 20;
  numbers_.push_back({kind, std::string(text.substr(at, end - at)), value,
                      part != Part::label && (!is_whole || value >= least_measured_count)});
  return end;
}

template <typename Test>
bool LineWords::any_pair(const LineWords& later, Test test) const {
  return !std::ranges::equal(numbers_, later.numbers_, std::not_fn(test));
}

bool LineWords::counts_on_in(const LineWords& later) const {
  return numbers_.size() == later.numbers_.size() && any_pair(later, [](const Number& a, const Number& b) {
           return a.kind == Number::Kind::counter && b.value > a.value;
         });
}

bool LineWords::is_numbered_before(const LineWords& later) const {
  return numbers_.size() == later.numbers_.size() && any_pair(later, [](const Number& a, const Number& b) {
           return a.kind == Number::Kind::position && b.value == a.value + 1;
         });
}

bool LineWords::is_repeated_by(const LineWords& later, bool are_counted) const {
  // A measurement moves a little, and a setting by steps.
  constexpr double most_drift = 1.5;
  return words_ == later.words_ && !any_pair(later, [&](const Number& a, const Number& b) {
           if (a.text == b.text || a.kind == Number::Kind::counter) return false;
           const bool drifts = a.may_drift && std::max(a.value, b.value) < most_drift * std::min(a.value, b.value);
           return a.kind == Number::Kind::setting || !(are_counted || drifts);
         });
}

bool names_a_counter(std::string_view name) {
  static const Strings counters = split_list(
      "i, it, itr, iter, iteration, run, round, rep, repeat, repetition, try, trial, attempt, request, cycle, step, "
      "epoch, pass, sample, measurement, loop, lap, frame, seed, seq, index, pid, time, timestamp, date, start, end, "
      "jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec");
  return std::ranges::any_of(words_of_name(name), [](const std::string& word) { return contains(counters, word); }) &&
         !names_a_setting(name);
}

bool names_a_setting(std::string_view name) {
  static const Pattern words(
      R"((?i)\A(?:(?:n|num|nr|#)[ _-]?)?(?:threads?|procs?|processes|ranks?|nodes?|cores?|cpus?|gpus?|workers?|jobs|)"
      R"(clients?|connections?|concurrency|streams?|level|depth|batch|(?:\w+[ _-]?)?size|seq[ _-]?len|n|dim|length|)"
      R"(elements)(?:[ _-]?count)?\z)");
  return !name.empty() && words.occurs_in(name);
}

}  // namespace furlong
