#pragma once

#include <filesystem>
#include <string>

namespace furlong {

/// The first 128 bits of SHA-256, in hexadecimal.
std::string digest(std::string_view bytes);

/// Changes when the file does: its content's digest, or for a large file its size and date. A folder stands for
/// everything in it, and a missing file has a digest too.
std::string file_digest(const std::filesystem::path& path);

}  // namespace furlong
