#include "extract/formats/tree.hpp"

namespace furlong {
namespace {

/// A branch that is drawn takes more bytes than the spaces which stand for it further down.
size_t characters_in(std::string_view text) {
  const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; };
  return static_cast<size_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace

void Tree::enter(std::string_view text) {
  text_ = text;
  next_ = node_.find(text);
}

void Tree::advance(size_t offset) {
  for (; next_ && next_->begin <= offset; next_ = node_.next(text_, *next_)) {
    const auto is_closing = [](const auto& group) { return group.first == "close"; };
    if (std::ranges::any_of(next_->groups, is_closing)) {
      if (!levels_.empty()) levels_.pop_back();
      continue;
    }
    Level level{.depth = has_closings_ ? levels_.size() : 0};
    for (const auto& [group, text] : next_->groups) {
      if (group == "indent") {
        level.depth = characters_in(text);
      } else {
        level.name += trim(text);
      }
    }
    while (!levels_.empty() && levels_.back().depth >= level.depth) levels_.pop_back();
    levels_.push_back(std::move(level));
  }
}

std::string Tree::path() const {
  Strings names;
  for (const Level& level : levels_) {
    if (!level.name.empty()) names.push_back(level.name);
  }
  return join(names, " > ");
}

}  // namespace furlong
