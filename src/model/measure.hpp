#pragma once

#include <cstdint>

#include "base/node.hpp"

namespace furlong {

/// What is judged of a command itself, and how its runs are made to that end.
enum class Measure : std::uint8_t { wall, cpu, duet, instructions };

inline const Strings measure_names{"wall", "cpu", "duet", "instructions"};

inline const std::string& measure_name(Measure measure) { return measure_names.at(static_cast<size_t>(measure)); }
inline Measure parse_measure(const Node& name) { return static_cast<Measure>(name.choice(measure_names)); }

/// Whether times by the wall clock, the command's own too, say nothing under it.
constexpr bool spoils_the_clock(Measure measure) {
  return measure == Measure::duet || measure == Measure::instructions;
}

}  // namespace furlong
