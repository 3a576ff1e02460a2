#include "base/error.hpp"

#include <cerrno>
#include <system_error>

namespace furlong {

std::string Place::text() const {
  if (!file) return {};
  if (line == 0) return *file;
  return column == 0 ? fmt::format("{}:{}", *file, line) : fmt::format("{}:{}:{}", *file, line, column);
}

Error::Error(const Place& place, const std::string& message)
    : std::runtime_error(place.file ? place.text() + ": " + message : message) {}

std::string errno_text(int code) { return std::generic_category().message(code); }

void fail_system(std::string_view action, std::string_view subject) {
  const int code = errno;
  const bool full = code == ENOSPC || code == EDQUOT;
  fail("cannot {} {}: {}{}", action, subject, errno_text(code),
       full ? "; the disk is full, so free some space and repeat the command" : "");
}

}  // namespace furlong
