#pragma once

#include "profile/changed_lines.hpp"
#include "profile/sources.hpp"

namespace furlong {

/// Finds the functions of one side: in machine code with addr2line, and otherwise in its `Sources`.
class Symbols {
 public:
  /// `folders` hold the side's sources and builds. The machine code below `interpreters` is not the user's.
  Symbols(const std::vector<Path>& folders, std::vector<Path> interpreters)
      : sources_(folders), interpreters_(std::move(interpreters)) {}

  Profile resolve(const Stacks& stacks);
  /// The first line that a diff changed in the frame's function, of which `line` is one. 0 if there is none.
  [[nodiscard]] int changed_line_in(const Frame& frame, const std::string& file, int line,
                                    const ChangedLines& changed) const;
  /// Whether a program of the user's was seen that does not tell its files and lines.
  [[nodiscard]] bool lacks_lines() const { return has_own_object_ && !has_lines_; }

  /// Gives a suffix to the functions of which either side has several by one name. A function whose parameters the
  /// change edits thus stays the same one.
  friend void tell_namesakes_apart(Symbols& before, Symbols& after, const ChangedLines& changed);

 private:
  [[nodiscard]] bool is_own_object(const std::string& object) const;
  [[nodiscard]] Frame frame_of(const CodePlace& place, std::string_view function, std::string_view where) const;
  void look_up(const std::vector<const CodePlace*>& places);

  Sources sources_;
  std::vector<Path> interpreters_;
  std::map<CodePlace, std::vector<Frame>> frames_;  ///< From the innermost.
  bool has_own_object_ = false;
  bool has_lines_ = false;
};

/// "f;g;h 120", a line for each stack, as flame graph viewers read it.
std::string folded(const std::vector<Profile>& runs, double units);

}  // namespace furlong
