#pragma once

#include <map>

#include "base/files.hpp"

namespace furlong {

/// Text without which a change cannot have reached a run.
struct Clue {
  enum class Kind : std::uint8_t {
    variable,  ///< Anywhere. An archive may hide it.
    module,    ///< As a word, in a line that imports.
    pattern,   ///< In a file of the project.
  };

  Kind kind;
  std::string text;

  auto operator<=>(const Clue&) const = default;
  [[nodiscard]] bool is_in_command(std::string_view command) const;
};

/// Searches inputs for clues, and remembers the answers.
class Mentions {
 public:
  /// Takes those that the file holds out of `clues`.
  void strike_found(const Path& file, bool is_of_project, std::vector<Clue>& clues);

 private:
  std::unordered_map<std::string, std::map<Clue, bool>> answers_;
};

}  // namespace furlong
