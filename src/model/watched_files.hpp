#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace furlong {

struct WatchedFile {
  /// The values are stored.
  enum class Kind : char {
    file = 'f',      ///< It was read, started or looked at. The digest is of its content.
    given = 'g',     ///< The same for a model and the like, whose result outlives it.
    declared = 'r',  ///< The same for what the campaign declares, and nothing was seen to use.
    named = 'n',     ///< The same for what a command names that could not be traced.
    dated = 't',     ///< A large file that was only looked at. The digest is of its size and date.
    absent = 'a',
    folder = 'o',   ///< It was looked at. The digest is where it leads.
    listing = 'l',  ///< Of a folder. Its name ends with a slash, and its digest is a `Listing`.
    program = 'x',  ///< Looked up on the PATH. The digest is where it was found.
    variable = 'e',
    behind = 'w',  ///< A word of a command, and the file that it names behind the wrapper.
    image = 'i',
    product =
        'p',      ///< The cell's own commands write it. It has a digest only if a hook made it because it was missing.
    state = 's',  ///< A product that they read as well, such as a cache. It is no input of other cells either.
    // As results of format 2 have them.
    older_code = 'c',
    older_data = 'd',
    older_variable = 'v',
  };

  /// The digest of state that was there before, and that the commands went on from.
  static constexpr std::string_view inherited = "inherited";

  /// The digest of state that only other cells wrote.
  static constexpr std::string_view borrowed = "borrowed";

  Kind kind = Kind::file;
  std::string digest{};

  [[nodiscard]] bool has_content() const {
    return kind == Kind::file || kind == Kind::given || kind == Kind::declared || kind == Kind::named;
  }
  [[nodiscard]] bool is_written() const { return kind == Kind::product || kind == Kind::state; }
  bool operator==(const WatchedFile&) const = default;
};

/// What a run or a build used. `PathNames` gives the names of the files.
using WatchedFiles = std::map<std::string, WatchedFile>;

/// As they are stored.
std::string files_to_text(const WatchedFiles& files);
WatchedFiles files_from_text(std::string_view text, bool only_written = false);

/// What furlong knows of what a run used.
struct Observation {
  /// The values are stored.
  enum class Method : std::uint8_t {
    none = 0,
    observed = 1,
    named = 2,           ///< Not all could be traced, so the files include those that the command names.
    behind_wrapper = 3,  ///< Likewise, as the wrapper sees them.
  };

  Method method = Method::none;
  std::shared_ptr<const WatchedFiles> files{};  ///< Shared, as most runs of a cell have the same. Null for none.
  bool used_own_revision = false;               ///< It ran or read something of its revision's checkout or build.

  auto operator<=>(const Observation&) const = default;
};

/// What has become known of a run's files since it was recorded.
struct Amendment {
  std::string run;  ///< Its id.
  std::shared_ptr<const WatchedFiles> files;
};

}  // namespace furlong
