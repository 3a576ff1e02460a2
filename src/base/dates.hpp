#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace furlong {

/// What a date means where it leaves something out.
enum class DateRule : std::uint8_t {
  utc_start,    ///< The start of that day or minute, in UTC.
  local_start,  ///< Its start, in local time.
  local_end,    ///< Its end, in local time.
};

/// Milliseconds since 1970, from a day such as "2026-01-31", "2026.01.31", "31.01.2026" or "31 Jan 2026", with an
/// optional time and an optional zone such as "Z" or "+02:00".
std::optional<int64_t> parse_date(const std::string& text, DateRule rule);

}  // namespace furlong
