#pragma once

#include <cstdint>
#include <string>

namespace furlong {

struct Commit {
  std::string hash{};  ///< Empty for results without git.
  std::string tree{};
  int64_t date_ms = 0;
  std::string subject{};
  std::string tag{};
};

}  // namespace furlong
