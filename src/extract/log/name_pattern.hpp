#pragma once

#include "extract/log/pattern.hpp"

namespace furlong {

/// Turns the last components of a path into keys: `{model}__{env}[__fa{fa=0}].log`.
///
/// A name takes as little as it can, and no slash. Square brackets are optional parts, `*` is any text that is not
/// kept, and a backslash makes the next character plain.
class NamePattern {
 public:
  /// A name that is among `placeholders` stands for that text and captures nothing.
  NamePattern(std::string_view pattern, const Place& place, const Keys& placeholders = {});

  [[nodiscard]] std::optional<Keys> match(const std::string& path) const;
  /// The names that it captures.
  [[nodiscard]] const Strings& names() const { return names_; }

  /// What the names of an optional part stand for where it is absent.
  [[nodiscard]] const Keys& defaults() const { return defaults_; }

  /// The folder part before the first capture, as written.
  [[nodiscard]] const std::string& folder() const { return folder_; }
  /// How many levels below that folder a match can lie, and its name if the pattern has only one.
  [[nodiscard]] size_t depth() const { return depth_; }
  [[nodiscard]] const std::string& fixed_name() const { return fixed_name_; }
  /// The files below `root`, which stands for `folder()`, that match: their paths below it, and their keys.
  [[nodiscard]] std::vector<std::pair<std::string, Keys>> files_in(const Path& root) const;

 private:
  std::string folder_;
  std::string fixed_name_;  ///< The rest, if it has no captures or wildcards.
  size_t depth_ = 1;
  Strings names_;
  Keys defaults_;
  std::optional<Pattern> compiled_;
};

/// The name without a `-00001-of-00003` at its end or before its extension.
std::string without_shard(const std::string& name);

}  // namespace furlong
