#include "base/hash.hpp"

#include <sha2.h>
#include <array>

namespace furlong {

std::string digest(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hex{};
  SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), hex.data());
  return {hex.data(), 32};
}

}  // namespace furlong
