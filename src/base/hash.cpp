#include "base/hash.hpp"

#include <sha2.h>
#include <unistd.h>
#include <array>

#include "base/files.hpp"

namespace furlong {

std::string digest(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hex{};
  SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), hex.data());
  return {hex.data(), 32};
}

std::string file_digest(const Path& path) {
  constexpr int64_t large_file = int64_t{32} << 20U;
  if (is_folder(path)) {
    std::string listing;
    for (const std::string& name : list_files(path)) listing += name + '\0' + file_digest(path / name);
    return digest(listing);
  }
  const std::optional<FileStamp> stamp = file_stamp(path);
  if (!stamp) return "missing";
  if (stamp->size > large_file || access(path.c_str(), R_OK) != 0) {
    return digest(fmt::format("{} {}", stamp->size, stamp->modified_ns / 1'000'000'000));
  }
  return digest(read_file(path));
}

}  // namespace furlong
