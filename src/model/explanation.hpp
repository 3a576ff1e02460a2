#pragma once

#include <cstdint>

#include "base/text.hpp"

namespace furlong {

/// A function of the user's own code that accounts for a part of a change. It is as the costlier side has it.
struct Cause {
  std::string function;
  std::string file{};  ///< Empty without debug information.
  int line = 0;        ///< Where it grew most.
  double share = 0;    ///< Of the growth, with all that it calls.
  bool is_touched = false;
  std::string calls_more{};  ///< Empty if the growth is in its own code.
};

/// A box of a flame graph. Its place and width are shares of the variant's cost.
struct Flame {
  std::string function;
  size_t depth = 0;
  double start = 0;
  double width = 0;
  double growth = 0;  ///< As a share of its own cost in the variant: 1 if it is new, and negative if it shrank.
};

/// What the profiles of two sides say about a change. The kind is that of the costlier side's growth.
struct Explanation {
  enum class Kind : std::uint8_t { unknown, more_work, slower_instructions, more_cpu, in_kernel, waiting };

  Kind kind = Kind::unknown;
  bool is_gain = false;  ///< The costlier side is the baseline.
  std::optional<double> instructions_ratio{};
  std::vector<Cause> causes{};  ///< The likeliest first.
  std::vector<Flame> flames{};
  std::vector<Flame> flames_before{};  ///< With the sides swapped, so that they show what is gone.
  std::string method{};                ///< "6 runs of each side under perf". Empty if nothing was profiled.
  std::string folder{};                ///< Of the profiles.
  Strings remarks{};
};

}  // namespace furlong
