#pragma once

#include "base/node.hpp"
#include "revisions/repository.hpp"

namespace furlong {

/// Files of the working tree, such as a suite of benchmarks, that take the place of each revision's own.
class Overlay {
 public:
  /// The globs start at the campaign's folder. Fails for one that names nothing.
  Overlay(const Repository& repository, const Node& globs);

  /// A child of the commit that has these files, and no others that the globs name.
  [[nodiscard]] std::string laid_over(const std::string& commit);
  /// What the globs name of the changes between two commits, apart from new files.
  [[nodiscard]] Strings hidden_between(const std::string& older, const std::string& newer) const;

  /// Relative to the repository, as is the next.
  [[nodiscard]] const Strings& files() const { return files_; }
  [[nodiscard]] const Strings& untracked() const { return untracked_; }

 private:
  [[nodiscard]] Strings named_among(const Git& git, Strings listing) const;

  Git git_;
  Strings patterns_;  ///< As git takes them.
  Strings files_;
  Strings untracked_;
  std::string entries_;                                    ///< For an index.
  std::unordered_map<std::string, std::string> children_;  ///< By commit, as each benchmark asks for the same.
};

}  // namespace furlong
