#pragma once

#include <set>

#include "shell/command.hpp"

namespace furlong {

/// Finds the files that a command could use, so that they can be watched. It is generous, since a candidate counts only
/// once it has been opened.
class Candidates {
 public:
  /// Whether a command makes programs, so that sources matter to it.
  enum class Making : std::uint8_t {
    nothing,
    by_compiler,    ///< Which opens the sources that matter.
    by_build_tool,  ///< Which only looks at their dates, unless it has work to do.
  };

  /// What the words of a command or a script name.
  struct Named {
    std::vector<Path> code;    ///< Programs, scripts and libraries.
    std::vector<Path> others;  ///< Any other files, and folders.
    Making making = Making::nothing;
  };

  /// Also gathers what the named code names in turn, and what lies beside it.
  Named look_at(const Command& command);
  /// Gathers the code below a folder, nearest first.
  void search(const Path& folder, size_t depth = deep);
  /// With all that the named scripts name in turn, as far as `look_at` has followed them.
  [[nodiscard]] Named closure_of(const Named& named) const;
  /// Those in the folders that have been searched. From the first call on they are candidates, and count as code.
  const std::vector<Path>& sources();

  /// Those that were found since the last call.
  std::vector<Path> take_new() { return std::exchange(new_, {}); }
  /// Whether a file is code by its kind, or because an interpreter is given it.
  [[nodiscard]] bool counts_as_code(const Path& file) const;
  /// Whether it is a file of settings, or another file that a command or a script names.
  [[nodiscard]] bool counts_as_data(const Path& file) const { return data_.contains(file); }
  /// The code that has appeared where a command or a script named a path that was not there.
  std::vector<Path> take_appeared();
  void forget_absent() { absent_.clear(); }
  /// Folders that were too large to be searched whole.
  std::vector<Path> take_unfinished() { return std::exchange(unfinished_, {}); }

 private:
  static constexpr size_t deep = 32;

  Named named_in(std::string_view text, const Command& command, const Path& beside);
  void add_word(Named& named, const std::string& word, const Command& command, const Path& beside);
  void follow(const Path& code, const Command& command, int hops);
  void add_others(const Named& named, const Command& command, size_t depth);
  void search_beside(const Path& code);
  void search_named_folder(const Path& folder, const Command& command, size_t depth);
  const Path& program_on_path(const std::string& name, const Command& command);

  std::vector<Path> new_;
  std::vector<Path> unfinished_;
  std::set<Path> scripts_;                            ///< Files that an interpreter is given.
  std::unordered_map<std::string, size_t> searched_;  ///< The depth of each folder.
  std::unordered_map<std::string, Named> followed_;
  std::set<Path> data_;
  std::set<Path> absent_;
  std::vector<Path> sources_;
  size_t offered_sources_ = 0;
  std::unordered_map<std::string, Path> programs_;  ///< By PATH and name.
};

/// The words of a command that could be paths: whole, and the part after an `=`.
Strings path_words(std::string_view script);
/// As under `srun`, where nothing is seen to be opened.
bool may_run_elsewhere(const Command& command);
/// The variables that a command declares, with their values.
Keys declared_variables(const Command& command);

}  // namespace furlong
