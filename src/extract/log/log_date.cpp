#include "extract/log/log_date.hpp"

#include <ctime>

#include "base/numbers.hpp"

namespace furlong {
namespace {

/// A time without a zone is a local one.
std::optional<int64_t> moment_of(const std::string& text) {
  static const Pattern fraction(R"((:\d\d)[.,]\d+)");
  if (const std::optional<int64_t> count = parse_integer(text)) {
    constexpr size_t digits_of_seconds = 10;
    if (text.size() == digits_of_seconds) return *count * 1000;
    return text.size() == digits_of_seconds + 3 ? count : std::nullopt;
  }
  const std::string plain = replace_all(replace_all(fraction.replace_all(text, "\\1"), "GMT", "Z"), "UTC", "Z");
  for (const char* format : {"%Y-%m-%dT%T", "%Y-%m-%d %T", "%Y/%m/%d %T", "%Y%m%d-%H%M%S", "%Y-%m-%d_%H-%M-%S",
                             "%a %b %d %T %Y", "%a, %d %b %Y %T", "%Y-%m-%d"}) {
    std::tm time{};
    time.tm_isdst = -1;
    const char* rest = strptime(plain.c_str(), format, &time);
    if (rest == nullptr) continue;
    if (*rest == '\0') return int64_t{mktime(&time)} * 1000;
    rest = strptime(rest, " %z", &time);
    const int64_t offset = time.tm_gmtoff;
    if (rest != nullptr && *rest == '\0') return (timegm(&time) - offset) * 1000;
  }
  return std::nullopt;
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
