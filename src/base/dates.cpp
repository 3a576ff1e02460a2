#include "base/dates.hpp"

#include <ctime>

#include "base/text.hpp"

namespace furlong {

std::optional<int64_t> parse_date(const std::string& text, DateRule rule) {
  const bool at_end = rule == DateRule::local_end;
  if (text.find('-') != 4) return std::nullopt;  // 01-02-03 could be anything
  for (const char* format :
       {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    std::tm time{};
    time.tm_hour = at_end ? 23 : 0;
    time.tm_min = time.tm_sec = at_end ? 59 : 0;
    time.tm_isdst = -1;
    const char* rest = strptime(text.c_str(), format, &time);
    if (rest == nullptr) continue;
    if (*rest == '.') {
      for (++rest; is_digit(*rest);) ++rest;
    }
    const bool has_zone = *rest != '\0';
    if (has_zone) rest = strptime(rest, " %z", &time);
    if (rest == nullptr || *rest != '\0') continue;
    const int64_t offset = time.tm_gmtoff;
    const int64_t seconds = has_zone || !at_end ? timegm(&time) - offset : mktime(&time);
    return seconds * 1000 + (at_end ? 999 : 0);
  }
  return std::nullopt;
}

}  // namespace furlong
