#pragma once

#include "extract/log/log_search.hpp"

namespace furlong {

/// Milliseconds since 1970 of the first date that one of the patterns finds, in its group `date`.
std::optional<int64_t> stated_date(const std::vector<Pattern>& patterns, const Log& log);

}  // namespace furlong
