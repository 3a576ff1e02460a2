#pragma once

#include "base/files.hpp"

namespace furlong {

/// The project that a campaign belongs to.
struct ProjectFolders {
  Path campaign;
  Path root;    ///< Of its repository, or else the same.
  Path file{};  ///< The campaign's own, without its folder.
};

/// Names files so that the project, its results and its checkouts can move. A file of the project is relative to the
/// campaign's folder, and any other is absolute.
class PathNames {
 public:
  static inline const std::string of_results = "{results}";
  static inline const std::string of_checkout = "{checkout}";
  static inline const std::string of_source = "{checkout}/src";
  static inline const std::string of_own_cache = "{checkout}/cache";

  PathNames() = default;
  PathNames(const ProjectFolders& project, const Path& results);
  /// The same, for commands that run in the slot of a revision's build.
  [[nodiscard]] PathNames in_slot(const Path& slot) const;

  [[nodiscard]] std::string name_of(const std::string& path) const;
  /// Empty for a file of a checkout if there is none.
  [[nodiscard]] std::string path_of(const std::string& name) const;
  /// Whether it can be an input or a product at all.
  [[nodiscard]] bool counts(const std::string& path) const;
  /// Whether it is a README or the like, or the campaign's file. Many tools look at all that a project holds, and only
  /// to read one of these makes it an input.
  [[nodiscard]] bool is_for_people(const std::string& path) const;
  /// Whether it lies in its slot, or in another beside that.
  [[nodiscard]] bool is_in_cache(const std::string& path) const;
  /// Whether the campaign's folder lies in it.
  [[nodiscard]] bool is_above(const std::string& folder) const;

 private:
  void add(const Path& folder, const std::string& name);

  std::vector<std::pair<std::string, std::string>> folders_;  ///< With their names. The first that fits holds.
  Path campaign_;
  std::string file_;
  std::string results_;
  std::string slot_;
  std::string cache_;    ///< That the slot is in.
  std::string objects_;  ///< Of that cache.
};

bool is_below(std::string_view path, std::string_view folder);
/// Whether it lies where the system's packages do. What users install, as in /usr/local and /opt, is their own.
bool is_system_path(std::string_view path);
/// Whether a cache of this name holds downloads, or knows its entries by their content, so that revisions can share it.
bool is_safe_to_share(std::string_view name);
bool is_prose(std::string_view name);
/// Whether it is named like what a linker or an interpreter loads.
bool has_ending_of_code(const Path& file);
bool is_program_or_library(const Path& file);
/// With its links followed, as far as it exists.
Path real_path(const Path& path);

}  // namespace furlong
