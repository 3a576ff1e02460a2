// The one filter between what furlong holds and what people read. Every format passes its texts through it as it
// escapes them, so results are judged by their true keys. What is private is a fact of the process, as its environment
// is: the filter starts with the home folder and the environment's secrets, and campaigns and stores add theirs.
#pragma once

#include <cstdint>

#include "base/files.hpp"
#include "base/keys.hpp"

namespace furlong {

enum class Audience : std::uint8_t {
  furlong,   ///< It reads the text again, so nothing changes.
  user,      ///< Secrets are masked, since a CI job's log is public. Paths stay, so that they can be opened.
  everyone,  ///< Private folders get their short names too.
};

/// Stands for a password. The value of a variable is shown as `${NAME}`.
inline const std::string nameless_secret = "***";

std::string redacted(std::string_view text, Audience audience = Audience::everyone);
Keys redacted(const Keys& keys);

struct PrivateText {
  std::string text;
  std::string stand_in;  ///< Such as `${API_TOKEN}` or `{here}`.
  bool is_folder = false;

  auto operator<=>(const PrivateText&) const = default;
};

/// The first stand-in that a text is given stays.
void keep_private(const PrivateText& entry);
void keep_folder_private(const Path& folder, const std::string& stand_in);
/// Does nothing unless the variable is a secret or holds one.
void keep_variable_private(const std::string& name, std::string_view value);
/// Takes the passwords from a command's URLs and assignments, since its program may print them alone.
void keep_evident_secrets_private(std::string_view text);

/// What another process must be told to redact this text as this one does.
std::vector<PrivateText> private_texts_in(std::string_view text);

}  // namespace furlong
