#include "extract/values/name_units.hpp"

#include <optional>
#include <string>

namespace furlong {

void take_units_from_names(Row& row, const Pattern& pattern) {
  for (Field& field : row.fields) {
    // A column's name is in lower case, which would make bits of bytes.
    const std::string printed = field.heading.empty() ? field.name : field.heading;
    const std::optional<Pattern::Match> match = pattern.find(printed);
    if (!match || match->groups.empty()) continue;
    const std::string rest = printed.substr(0, match->begin) + printed.substr(match->end);
    if (trim(rest).empty()) continue;
    field.unit = match->groups.front().second;
    field.name = field.heading.empty() ? std::string(trim(rest)) : lower(trim(rest));
    field.heading = printed;
  }
}

}  // namespace furlong
