#pragma once

#include "process/process_spec.hpp"

namespace furlong {

/// Fails, with the mend, unless valgrind is installed.
void require_valgrind();

/// The words that start a command under callgrind, which leaves files named count-* in the folder.
Strings callgrind_words(const Path& folder, const Strings& options = {});

/// Their sum. Absent if a process left no count, as one that is killed does.
std::optional<double> counted_instructions(const Path& folder);

}  // namespace furlong
