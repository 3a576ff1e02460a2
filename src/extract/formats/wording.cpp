#include "extract/formats/wording.hpp"

#include <span>

namespace furlong {
namespace {

constexpr size_t reach = 400;
constexpr size_t most_lines_above = 4;

bool is_message(const LineWords& line) {
  static const Strings levels{"warning", "warn", "note", "error", "gc"};
  return std::ranges::any_of(words_of_name(line.words()),
                             [](const std::string& word) { return contains(levels, word); });
}

bool comes_again(const LineWords& line, std::string_view rest) {
  constexpr size_t farthest = size_t{1} << 14U;
  const std::string first_word = line.words().substr(0, line.words().find(' '));
  return std::ranges::any_of(split(rest.substr(0, farthest), '\n'), [&](std::string_view each) {
    return has_text(each, first_word) && LineWords(each, LineWords::Part::other_line).words() == line.words();
  });
}

/// The headings of two tests are alike in form, and a remark that happens to stand there is not.
bool is_alike_in_form(const LineWords& a, const LineWords& b) {
  return std::ranges::count(a.words(), ' ') == std::ranges::count(b.words(), ' ');
}

}  // namespace

Wording::Wording(std::string_view text, const Pattern::Match& match, size_t from) {
  const size_t first = std::min(text.find_first_not_of('\n', match.begin), match.end);
  is_above_cut_ = from + reach < first;
  from = std::clamp(from, first - std::min(first, reach), first);
  const std::string_view before = text.substr(from, first - from);
  const size_t line_start = before.rfind('\n') + 1;
  const bool starts_mid_line = from > 0 && text[from - 1] != '\n';
  shares_line_ = starts_mid_line && line_start == 0;
  text_ = before.substr(0, line_start).substr(starts_mid_line ? before.find('\n') + 1 : 0);
  line_start_ = text_.size();
  size_t at = from + line_start;
  for (const auto& [name, group] : match.groups) {
    const auto begin = static_cast<size_t>(group.data() - text.data());
    if (begin < at) continue;  // it lies inside another
    text_.append(text.substr(at, begin - at)) += '\0';
    at = begin + group.size();
    if (match.groups.size() > 1 && std::ranges::all_of(group, is_digit))
      whole_numbers_.append(name).append("=").append(group) += '\n';
  }
  const std::string_view rest = text.substr(at, reach);
  text_ += rest.substr(0, rest.find('\n'));
}

Wording::Words Wording::words() const {
  const std::vector<std::string_view> pieces = split(std::string_view(text_).substr(line_start_), '\0');
  Words words{"", {pieces.front(), LineWords::Part::label}, {}};
  words.label = words.line.words();
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    // Where a pattern spans lines, it passes over other output.
    if (!has_text(piece, "\n")) words.line.add(piece, LineWords::Part::after_value);
  }
  const std::vector<std::string_view> lines = split(std::string_view(text_).substr(0, line_start_), '\n');
  for (const std::string_view text : std::views::reverse(lines)) {
    LineWords line(text, LineWords::Part::other_line);
    if (!line.words().empty() && !is_message(line)) words.above.push_back(std::move(line));
  }
  return words;
}

bool Wording::has_other_setting(const Wording& later) const {
  if (whole_numbers_ == later.whole_numbers_) return false;
  const std::vector<std::string_view> theirs = split(later.whole_numbers_, '\n');
  return std::ranges::any_of(split(whole_numbers_, '\n'), [&](std::string_view group) {
    return std::ranges::count(theirs, group) == 0 && names_a_setting(group.substr(0, group.find('=')));
  });
}

bool Wording::is_followed_by(const Wording& later, std::string_view rest) {
  if (has_other_setting(later)) return false;
  if (!words_) words_ = std::make_shared<Words>(words());
  Words next = later.words();
  if (later.shares_line_) return next.label.empty() || (' ' + words_->label).ends_with(' ' + next.label);
  std::vector<LineWords>& above = words_->above;
  next.above.resize(std::min({next.above.size(), most_lines_above, is_above_cut_ ? above.size() : most_lines_above}));

  const bool line_counts_on = words_->line.counts_on_in(next.line);
  bool are_counted = line_counts_on || words_->line.is_numbered_before(next.line);
  std::vector<std::pair<LineWords, const LineWords*>> shared;
  Strings closing;
  for (size_t i = 0; i < next.above.size(); ++i) {
    const LineWords& line = next.above[i];
    const bool is_in_place = i < above.size() && above[i].words() == line.words();
    const auto same = is_in_place ? above.begin() + static_cast<ptrdiff_t>(i)
                                  : std::ranges::find(above, line.words(), &LineWords::words);
    if (same != above.end()) {
      are_counted |= same->counts_on_in(line) || same->is_numbered_before(line);
      if (is_in_place) shared.emplace_back(std::exchange(*same, line), &line);
    } else if (line_counts_on && (i > 0 || above.empty() || !is_alike_in_form(above.front(), line))) {
      continue;
    } else if (words_->closing_lines || comes_again(line, rest)) {
      add_once(closing, line.words());
    } else {
      return false;
    }
  }
  std::ranges::sort(closing);
  if (!words_->closing_lines) words_->closing_lines = closing;
  const auto is_repeat = [&](const auto& pair) { return pair.first.is_repeated_by(*pair.second, are_counted); };
  return closing == *words_->closing_lines && std::ranges::all_of(shared, is_repeat) &&
         std::exchange(words_->line, next.line).is_repeated_by(next.line, are_counted);
}

}  // namespace furlong
