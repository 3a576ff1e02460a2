#pragma once

#include "base/text.hpp"

namespace furlong {

/// A function on a stack, which may have been inlined into the next.
struct Frame {
  std::string name;
  std::string file{};  ///< Relative to the side's folder, if it lies in one.
  int line = 0;
  bool is_own = false;       ///< Of the user's code, and not of a library or its headers.
  std::string parameters{};  ///< With their brackets, in a language that has overloads.
  /// In a script, the first and last line of the function. Its profile tells no finer place.
  std::optional<std::pair<int, int>> extent{};
  bool is_nameless = false;  ///< A lambda or a callback.
  std::string suffix{};      ///< What tells it from other functions of its name, if there are any.

  /// The same on both sides.
  [[nodiscard]] std::string function() const { return name + suffix; }
};

/// The costs of one run, by the functions of its stacks from the outermost. It refers to a `Symbols`.
using Profile = std::vector<std::pair<std::vector<const Frame*>, double>>;

}  // namespace furlong
