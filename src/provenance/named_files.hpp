#pragma once

#include <map>

#include "shell/command.hpp"

namespace furlong {

/// The one rule for what cannot be traced: the files that a command names, and those that its scripts name in turn.
struct Named {
  std::map<Path, FileStamp> files{};
  Strings programs{};  ///< That are looked up on the PATH.
  Strings images{};    ///< As `image_identity` takes them. Some are only the values of options.

  /// Behind a named wrapper, these are the files that the words name here.
  void add(const Command& command);
};

/// The words of a command that could be paths: whole, and the part after an `=`.
Strings path_words(std::string_view script);

/// Not behind a named wrapper, nor if it evidently starts a set-uid program or a container, which would keep the filter
/// for life.
bool may_be_traced(const Command& command);
/// The reason for that, such as "behind ssh". Empty if it may.
std::string why_untraced(const Command& command);
/// What is watched then, as a sentence.
std::string fixed_rule(const std::string& why);

}  // namespace furlong
