#pragma once

#include "base/files.hpp"

namespace furlong {

/// The digest of a file in a slot, apart from where that slot is. Builds write their place into what they make, as a
/// search path or for a debugger, and all places have one length.
std::string placeless_digest(const Path& file, const Path& slot);

}  // namespace furlong
