#pragma once

#include "base/node.hpp"

namespace furlong {

/// The `match` of a rule, such as `{test: "parse*", size: [1, 2]}`. Each key must be there, and fit one of its globs.
class KeyPattern {
 public:
  explicit KeyPattern(const Node& match) {
    for (const Node& member : match.members()) terms_.emplace_back(member.name, member.texts());
  }

  [[nodiscard]] bool matches(const Keys& keys) const {
    return std::ranges::all_of(terms_, [&](const auto& term) {
      return keys.has(term.first) && any_glob_match(term.second, keys.get(term.first));
    });
  }

  [[nodiscard]] std::string text() const {
    Strings parts;
    for (const auto& [key, globs] : terms_) parts.push_back(key + '=' + join(globs, ","));
    return parts.empty() ? "everything" : join(parts, " ");
  }

 private:
  std::vector<std::pair<std::string, Strings>> terms_;
};

}  // namespace furlong
