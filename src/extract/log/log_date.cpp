#include "extract/log/log_date.hpp"

#include "base/dates.hpp"
#include "base/numbers.hpp"

namespace furlong {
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
