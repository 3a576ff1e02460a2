#pragma once

#include "model/key_pattern.hpp"

namespace furlong {

/// An entry of `accept`: a regression that is known, or a result that is known to be missing.
struct AcceptRule {
  Node settings;  ///< As it is stored.
  KeyPattern match;
  std::optional<double> up_to;  ///< As a fraction. Without it, it is for missing results alone.
  std::string reason;

  static AcceptRule parse(const Node& settings);
  /// From the value of a commit's trailer: "test=parse up-to=12% bounds checks".
  static AcceptRule of_trailer(std::string_view text, const Place& place);

  [[nodiscard]] bool allows_missing(const Keys& result) const { return !up_to && match.matches(result); }
  /// "test=parse up to 12% (bounds checks)"
  [[nodiscard]] std::string text() const;
};

inline const std::string accept_trailer = "Furlong-Accept";

/// Of the `accept` among these settings, if there is one.
std::vector<AcceptRule> accept_rules_in(const Node& settings);

}  // namespace furlong
