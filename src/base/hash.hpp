#pragma once

#include <string>
#include <string_view>

namespace furlong {

/// The first 128 bits of SHA-256, in hexadecimal.
std::string digest(std::string_view bytes);

}  // namespace furlong
