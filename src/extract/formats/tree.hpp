#pragma once

#include "extract/log/pattern.hpp"

namespace furlong {

/// Follows an indented tree down a log. Places must be asked for in order.
class Tree {
 public:
  /// `node` matches a node's line: its group `indent` gives the depth, and its other groups the name.
  /// With a group `close` in place of `indent`, a node lasts until a match in which that takes part.
  explicit Tree(const Pattern& node) : node_(node), has_closings_(contains(node.names(), "close")) {}

  /// Starts on the next block of the log.
  void enter(std::string_view text);
  void advance(size_t offset);
  /// The names from the root down to the last node at or above the place.
  [[nodiscard]] std::string path() const;

 private:
  struct Level {
    size_t depth = 0;
    std::string name{};
  };

  const Pattern& node_;
  bool has_closings_;
  std::string_view text_;
  std::optional<Pattern::Match> next_;
  std::vector<Level> levels_;
};

}  // namespace furlong
