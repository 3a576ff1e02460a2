#pragma once

#include "process/process_spec.hpp"

namespace furlong {

/// Fails, with the mend, unless valgrind is installed.
void require_valgrind();

/// The same command under valgrind, which writes the counts of all its processes to an empty folder.
ProcessSpec with_counter(ProcessSpec spec, const Path& folder);

/// Their sum. Absent if a process left no count, as one that is killed does.
std::optional<double> counted_instructions(const Path& folder);

}  // namespace furlong
