// What a program or library tells of its sources. Compilers list them in it, unless it is stripped.

#pragma once

#include "base/files.hpp"

namespace furlong {

bool lists_source(const Path& compiled, const std::string& name);
/// Whether most of the files of C and C++ that it lists are among the names.
bool is_mostly_made_of(const Path& compiled, const Strings& names);

}  // namespace furlong
