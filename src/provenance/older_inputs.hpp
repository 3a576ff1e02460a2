#pragma once

#include "base/files.hpp"
#include "base/keys.hpp"
#include "model/watched_files.hpp"

namespace furlong {

// The runs in results of format 2 stay current until something that they knew of changes.

/// As it is now, if that is otherwise.
std::optional<WatchedFile> changed_older_file(const Path& file, const WatchedFile& then);
/// The variables that such runs knew of, in their form.
Keys older_variables();

}  // namespace furlong
