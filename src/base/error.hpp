#pragma once

#include <fmt/format.h>
#include <memory>
#include <stdexcept>
#include <string>

namespace furlong {

/// Where a piece of input stands. Lines and columns count from 1; 0 means unknown.
struct Place {
  std::shared_ptr<const std::string> file;
  int line = 0;
  int column = 0;

  /// A place without lines: a flag, or a whole file.
  static Place named(std::string name) { return {std::make_shared<const std::string>(std::move(name))}; }
  [[nodiscard]] std::string text() const;
};

/// furlong could not do what was asked. The message names the place, the cause and the mend.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const Place& place, const std::string& message);
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void fail(const Place& place, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(place, fmt::format(message, std::forward<Args>(args)...));
}

std::string errno_text(int code);

/// Fails with "cannot ACTION SUBJECT" and the cause in errno.
[[noreturn]] void fail_system(std::string_view action, std::string_view subject);

}  // namespace furlong
