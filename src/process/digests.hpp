#pragma once

#include "base/files.hpp"

namespace furlong {

// A file is read once for each change of its stamp, since the digests are remembered in the user's cache.

/// Fingerprints know a larger file by its size and date.
inline constexpr int64_t large_file = int64_t{32} << 20U;

/// Of all the bytes of a regular file, in 16 digits. Empty if there is none. Throws Interrupted.
std::string content_digest(const Path& file);
/// Of a file, apart from a name of letters and digits that may stand in it. Files in which it has one length agree.
std::string digest_without(const Path& file, const std::string& name);
/// As fingerprints have it. A folder stands for everything in it, and a missing file has a digest too.
std::string declared_digest(const Path& path);

}  // namespace furlong
