#include "base/dates.hpp"

#include <chrono>
#include <ctime>

#include "base/text.hpp"

namespace furlong {
namespace {

/// Returns the rest of the text. A spelling such as 01/02/2026 or 01-02-03 could be several days, and is none here.
const char* read_day(const char* text, std::tm& time) {
  for (const char* format :
       {"%Y-%m-%d", "%Y.%m.%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"}) {
    const char* rest = strptime(text, format, &time);
    const std::chrono::year_month_day day(std::chrono::year(time.tm_year + 1900),
                                          std::chrono::month(static_cast<unsigned>(time.tm_mon + 1)),
                                          std::chrono::day(static_cast<unsigned>(time.tm_mday)));
    if (rest != nullptr && day.year() >= std::chrono::year(1000) && day.ok()) return rest;
  }
  return nullptr;
}

/// Returns the rest of the text, which is all of it if it has no time of day.
const char* read_time_of_day(const char* text, std::tm& time) {
  if (*text != 'T' && *text != ' ') return text;
  for (const char* format : {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"}) {
    std::tm tried = time;
    const char* rest = strptime(text + 1, format, &tried);
    if (rest == nullptr) continue;
    time = tried;
    if (*rest != '.') return rest;
    for (++rest; is_digit(*rest);) ++rest;
    return rest;
  }
  return text;
}

}  // namespace

std::optional<int64_t> parse_date(const std::string& text, DateRule rule) {
  const bool at_end = rule == DateRule::local_end;
  std::tm time{};
  time.tm_hour = at_end ? 23 : 0;
  time.tm_min = time.tm_sec = at_end ? 59 : 0;
  time.tm_isdst = -1;
  const char* rest = read_day(text.c_str(), time);
  if (rest == nullptr) return std::nullopt;
  rest = read_time_of_day(rest, time);
  const bool has_zone = *rest != '\0';
  if (has_zone && trim(rest) != "UTC" && trim(rest) != "GMT") {
    rest = strptime(rest, " %z", &time);
    if (rest == nullptr || *rest != '\0') return std::nullopt;
  }
  const int64_t offset = time.tm_gmtoff;
  const int64_t seconds = has_zone || rule == DateRule::utc_start ? timegm(&time) - offset : mktime(&time);
  return seconds * 1000 + (at_end ? 999 : 0);
}

}  // namespace furlong
