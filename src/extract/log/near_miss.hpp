#pragma once

// Says why a reader's pattern matched nothing: which line comes nearest, and where the match stopped.

#include "extract/log/log.hpp"
#include "extract/reader_config.hpp"

namespace furlong {

struct NearMiss {
  std::string text;
  int nearness = 0;  ///< Grows with how much of the pattern matched. Zero if no line comes near.
};

/// Nothing if the pattern occurs. `setting` is the name that it has in the reader.
std::optional<NearMiss> near_miss(std::string_view setting, const Pattern& pattern, const Log& log);

/// For a reader that found no row: the miss of its `header`, `within` or `regex`, if one of them is the cause.
std::optional<NearMiss> near_miss_of_rows(const Reader& reader, const Log& log);

}  // namespace furlong
