#pragma once

#include <set>
#include <unordered_map>

#include "shell/command.hpp"

namespace furlong {

/// Finds the files that a command could use, so that they can be watched. It is generous, since a candidate counts only
/// once it has been opened.
class Candidates {
 public:
  /// What a command's own words name.
  struct Named {
    std::vector<Path> code;    ///< Programs, scripts and libraries.
    std::vector<Path> others;  ///< Any other files, and folders.
  };

  /// Also gathers what the named code names in turn, and what lies beside it.
  Named look_at(const Command& command);
  /// Gathers the code below a folder, nearest first.
  void search(const Path& folder, size_t depth = deep);
  /// All the code that these files name, and that those name in turn, as far as `look_at` has followed it.
  [[nodiscard]] std::set<Path> named_by(const std::vector<Path>& code) const;

  /// Those that were found since the last call.
  std::vector<Path> take_new() { return std::exchange(new_, {}); }
  /// Whether a file is code by its kind, or because an interpreter is given it.
  [[nodiscard]] bool counts_as_code(const Path& file) const;
  /// Folders that were too large to be searched whole.
  std::vector<Path> take_unfinished() { return std::exchange(unfinished_, {}); }

 private:
  static constexpr size_t deep = 32;

  Named named_in(std::string_view text, const Command& command, const Path& beside);
  void add_word(Named& named, const std::string& word, const Command& command, const Path& beside);
  void follow(const Path& code, const Command& command, int hops);
  void search_beside(const Path& code);
  void search_named_folder(const Path& folder, const Command& command, size_t depth);
  const Path& program_on_path(const std::string& name, const Command& command);

  std::vector<Path> new_;
  std::vector<Path> unfinished_;
  std::set<Path> scripts_;                                       ///< Files that an interpreter is given.
  std::unordered_map<std::string, size_t> searched_;             ///< The depth of each folder.
  std::unordered_map<std::string, std::vector<Path>> followed_;  ///< The code that each file names.
  std::unordered_map<std::string, Path> programs_;               ///< By PATH and name.
};

/// The words of a command that could be paths: whole, and the part after an `=`.
Strings path_words(std::string_view script);
/// As under `srun`, where nothing is seen to be opened.
bool may_run_elsewhere(const Command& command);
/// The variables that a command declares, with their values.
Keys declared_variables(const Command& command);

}  // namespace furlong
