#pragma once

#include "profile/stacks.hpp"

namespace furlong {

/// A function on a stack, which may have been inlined into the next.
struct Frame {
  std::string function;
  std::string file{};  ///< Relative to the side's folder, if it lies in one.
  int line = 0;
  bool is_own = false;  ///< Of the user's code, and not of a library or its headers.
  bool is_inlined = false;
};

/// The costs of one run, by the functions of its stacks from the outermost. It refers to a `Symbols`.
using Profile = std::vector<std::pair<std::vector<const Frame*>, double>>;

/// Finds the functions of one side, with addr2line.
class Symbols {
 public:
  /// `folders` hold the side's sources and builds.
  explicit Symbols(std::vector<Path> folders);

  Profile resolve(const Stacks& stacks);
  /// Empty if it is in none of the folders.
  [[nodiscard]] std::string source_of(const std::string& file) const;
  /// Whether a program of the user's was seen that does not tell its files and lines.
  [[nodiscard]] bool lacks_lines() const { return has_own_object_ && !has_lines_; }

 private:
  [[nodiscard]] std::optional<std::string> below_folder(const std::string& path) const;
  [[nodiscard]] Frame frame_of(const CodePlace& place, std::string_view function, std::string_view where) const;
  void look_up(const std::vector<const CodePlace*>& places, bool has_file_offsets);

  std::vector<Path> folders_;
  std::map<std::pair<CodePlace, bool>, std::vector<Frame>> frames_;  ///< From the innermost.
  bool has_own_object_ = false;
  bool has_lines_ = false;
};

/// "f;g;h 120", a line for each stack, as flame graph viewers read it.
std::string folded(const std::vector<Profile>& runs, double units);

}  // namespace furlong
