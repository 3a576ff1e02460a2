#pragma once

// What other writers do to a program's output. Their messages are known by how the usual loggers begin a line.

#include "extract/log/log.hpp"

namespace furlong {

/// A log's text as it would be, if some of its lines were the work of another writer.
struct Alternative {
  std::string text;
  std::string sign;  ///< What was seen at the first such place.
  size_t offset = 0;
  /// The same signs are common in whole logs, so rows that it loses, or whose keys gain one of these, prove nothing.
  bool is_far_fetched = false;
  Strings leftovers{};
  Strings labels{};  ///< Some of those that were cut out. No key should hold one.
};

/// One for each kind of intrusion of which the text has a sign.
std::vector<Alternative> without_intrusions(std::string_view text);

}  // namespace furlong
