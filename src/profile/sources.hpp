#pragma once

#include "profile/frame.hpp"
#include "profile/stacks.hpp"

namespace furlong {

/// The files of one side, and the functions that a runtime's profiler names in them.
class Sources {
 public:
  /// `folders` hold the side's sources and builds.
  explicit Sources(const std::vector<Path>& folders);

  /// Relative to the folder that it lies in.
  [[nodiscard]] std::optional<std::string> below_folder(const std::string& path) const;
  /// The source that a path names whose start a compiler has replaced, as Go's -trimpath does by the module's name.
  [[nodiscard]] std::optional<std::string> with_ending_of(std::string_view path) const;
  /// Empty if it is in none of the folders.
  [[nodiscard]] const std::string& text_of(const std::string& file) const;

  [[nodiscard]] Frame script_frame(const CodePlace& place) const;
  Frame jvm_frame(const CodePlace& place);

 private:
  /// Empty for a file of a library.
  [[nodiscard]] std::string own_script(const std::string& path) const;
  void find_classes();

  std::vector<Path> folders_;
  mutable std::map<std::string, std::string> texts_;
  std::optional<std::map<std::string, std::string>> classes_;  ///< The file of each, by its name with its package.
};

}  // namespace furlong
