#pragma once

#include <set>
#include "base/files.hpp"

namespace furlong {

/// What a program, library or archive tells of its sources.
class CompiledFile {
 public:
  explicit CompiledFile(Path file) : file_(std::move(file)) {}

  [[nodiscard]] const Path& file() const { return file_; }
  /// Whether it holds this string. The names of its sources are among those, unless it is stripped.
  [[nodiscard]] bool lists(const std::string& text);
  /// Whether most of the files of C and C++ that it lists are among the names.
  [[nodiscard]] bool is_mostly_made_of(const Strings& names);

  /// How many of these functions it offers to other programs. A stripped library tells that too.
  [[nodiscard]] size_t count_exported(const Strings& functions);

  /// The names of the libraries that it is linked to. Absent for a script and the like.
  [[nodiscard]] std::optional<Strings> libraries();

 private:
  const std::string& bytes();

  Path file_;
  std::optional<std::string> bytes_;
  std::optional<std::set<std::string_view>> exported_;
};

/// Some of the long string literals of the sources in C in this folder. Stripping leaves them in a program.
Strings literals_in(const Path& folder);
/// Whether it is a source or a header for a compiler, or describes a build.
bool may_shape_compiled_code(const Path& file);
/// The functions in C that a change of this file of the checkout may reach. For a source they are its own, and
/// otherwise those of the sources near it.
Strings functions_shaped_by(const Path& checkout, const Path& file);

}  // namespace furlong
