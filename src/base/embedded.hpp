#pragma once

#include <span>
#include <string_view>

namespace furlong {

/// A file that the build put into the program; see cmake/Embed.cmake.
struct EmbeddedFile {
  std::string_view name;  ///< Without its folder and extension.
  std::string_view content;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace furlong
