#pragma once

#include <functional>

#include "stats/pair.hpp"

namespace furlong {

// Finds the step in a line of commits; docs/revisions.md has the method. Commit 0 is the good end.

constexpr int most_rounds_of_a_step = 1000;

using PairIsEnough = std::function<bool(const Pair&)>;
/// Runs two commits in paired rounds until there are enough or no more are allowed. Absent if one cannot be measured.
/// A pair without rounds means that there was no time left to try.
using Duel = std::function<std::optional<Pair>(size_t earlier, size_t later, const PairIsEnough&)>;

struct Bisection {
  /// The change came with one of the commits from `first` to `last`.
  size_t first = 0;
  size_t last = 0;
  Pair evidence;                    ///< A single commit against its parent; else the ends.
  bool gradual = false;             ///< The search led to a commit that holds less than a quarter of the change.
  std::vector<size_t> skipped{};    ///< They were tried, and could not be measured or placed.
  std::vector<size_t> undecided{};  ///< Those of them that were measured.
  std::optional<size_t> suspect{};  ///< The search led to it, but its rounds against its parent settled nothing.
};

/// `commits` counts both ends, which `ends` has proven to differ.
Bisection bisect(size_t commits, const Pair& ends, const Duel& duel);

}  // namespace furlong
