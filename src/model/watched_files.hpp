#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace furlong {

struct WatchedFile {
  /// The values are stored.
  enum class Kind : char {
    code = 'c',      ///< A change puts the run out of date.
    data = 'd',      ///< A change earns a warning.
    product = 'p',   ///< The campaign's own commands write it, so it has no digest.
    variable = 'v',  ///< No file, but an inherited variable that chooses code. A change earns a warning.
  };

  Kind kind = Kind::code;
  std::string digest{};

  bool operator==(const WatchedFile&) const = default;
};

/// What a run used. A path is relative to the campaign's folder if the file belongs to its project, so that the project
/// can be moved.
using WatchedFiles = std::map<std::string, WatchedFile>;

/// What furlong knows of the code that a run used.
struct Observation {
  /// The values are stored.
  enum class Method : std::uint8_t {
    none = 0,
    observed = 1,
    named = 2,           ///< Not all could be observed, so the files include those that the command names.
    behind_wrapper = 3,  ///< Likewise, and they are the command's words as the wrapper sees them.
  };

  Method method = Method::none;
  std::shared_ptr<const WatchedFiles> files{};  ///< Shared, as most runs of a cell have the same. Null for none.
  bool used_own_revision = false;               ///< It ran or read something of its revision's checkout or build.

  auto operator<=>(const Observation&) const = default;
};

}  // namespace furlong
