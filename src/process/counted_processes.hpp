#pragma once

// What valgrind left of each process that it ran.

#include <map>

#include "base/files.hpp"

namespace furlong {

/// What a process did between two moments at which callgrind wrote its count.
struct CountPart {
  Path file;
  /// How many basic blocks its program had run at the start. A child goes on from its parent's number.
  std::string first_block;
  std::string ended_before;  ///< The function on whose entry it was written, if any.
  double instructions = 0;
};

struct CountedProcess {
  Path messages;
  bool is_forked = false;    ///< Or else it started the program.
  bool is_replaced = false;  ///< It went on as another program.
  bool has_ended = false;    ///< It wrote its last part, and all of them are whole.
  std::vector<CountPart> parts{};
};

/// The process that started a program, and those that it forked. Empty if valgrind could not start it.
using CountedProgram = std::vector<CountedProcess>;

std::vector<CountedProgram> counted_programs(const Path& folder);

struct FunctionUse {
  int64_t calls = 0;
  bool calls_kernel = false;
};

/// Adds the functions of a part, by name. callgrind names one that has no symbol by its address.
void add_function_uses(const CountPart& part, std::map<std::string, FunctionUse>& uses);

struct ValgrindMessages {
  std::string command;
  Strings complaints;  ///< What valgrind says of its own limits, and not of the program's faults.
  bool died_of_unknown_instruction = false;
};

ValgrindMessages read_valgrind_messages(const Path& file);

}  // namespace furlong
