#pragma once

#include "model/explanation.hpp"
#include "profile/changed_lines.hpp"
#include "profile/symbols.hpp"

namespace furlong {

/// The profiles of both sides, round by round.
struct ProfiledRounds {
  std::vector<Profile> base;
  std::vector<Profile> head;
  double cost_of_sample = 0;  ///< 0 for exact counts.
};

/// The user's functions whose growth stands out from the noise, the likeliest cause first. docs/explain.md has the
/// method.
std::vector<Cause> find_causes(const ProfiledRounds& rounds, const ChangedLines& changed, const Symbols& of_head);

/// The user's functions, each with the first library function that it calls.
std::vector<Flame> flames_of(const std::vector<Profile>& base, const std::vector<Profile>& head);

/// A stack's own frames, and then the library function that the last of them called, if it did.
std::vector<const Frame*> own_part(const std::vector<const Frame*>& stack);

}  // namespace furlong
