#include "extract/log/log_search.hpp"

#include "base/dates.hpp"
#include "base/numbers.hpp"

namespace furlong {

std::optional<std::string> line_that_matches(const Pattern& pattern, const Logs& logs) {
  std::optional<std::string> line;
  for (const Log* log : logs) {
    log->for_each_block([&](const Log::Block& block) {
      if (const std::optional<Pattern::Match> match = pattern.find(block.text)) {
        const size_t start = block.text.find_first_not_of('\n', match->begin);
        line = Spot{block.text, std::min(start, match->end)}.line();
      }
      return !line;
    });
    if (line) break;
  }
  return line;
}

Logs unlabelled(Logs logs) {
  for (const Log*& log : logs) log = &log->unlabelled();
  return logs;
}

bool closes_too_early(const Pattern& end, const Log& log, Stretch rows) {
  bool closes = false;
  bool stands_outside = false;
  log.for_each_block([&](const Log::Block& block) {
    size_t line = block.first_line;
    size_t counted = 0;
    for (auto match = end.find(block.text); match && !stands_outside; match = end.next(block.text, *match)) {
      line = Spot{block.text.substr(counted), match->end - counted, line}.line_number();
      counted = match->end;
      if (line < rows.first || line >= rows.last) {
        stands_outside = true;
      } else {
        closes = true;
      }
    }
    return !stands_outside;
  });
  return closes && !stands_outside;
}

namespace {

/// A time without a zone is a local one.
std::optional<int64_t> moment_of(std::string text) {
  if (const std::optional<int64_t> count = parse_integer(text)) {
    constexpr size_t digits_of_seconds = 10;
    if (text.size() == digits_of_seconds) return *count * 1000;
    return text.size() == digits_of_seconds + 3 ? count : std::nullopt;
  }
  static const Pattern weekday(R"(\A(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )");
  static const Pattern year_last(R"(\A(\w+ +\d+) ([\d:]+)( UTC)? (\d{4})\z)");
  static const Pattern in_file_name(R"(\A(\d{4})-?(\d\d)-?(\d\d)[-_](\d\d)-?(\d\d)-?(\d\d)\z)");
  text = year_last.replace_all(weekday.replace_all(std::move(text), ""), R"(\1 \4 \2\3)");
  return parse_date(in_file_name.replace_all(text, R"(\1-\2-\3 \4:\5:\6)"), DateRule::local_start);
}

}  // namespace

std::optional<int64_t> stated_date(const std::vector<Pattern>& patterns, const Log& log) {
  std::optional<int64_t> date;
  for (const Pattern& pattern : patterns) {
    log.for_each_block([&](const Log::Block& block) {
      const std::optional<Pattern::Match> match = pattern.find(block.text);
      if (match && !match->groups.empty()) date = moment_of(std::string(trim(match->groups.front().second)));
      return !match;
    });
    if (date) break;
  }
  return date;
}

}  // namespace furlong
