#include "provenance/placeless.hpp"

#include <map>
#include "base/hash.hpp"
#include "process/digests.hpp"
#include "provenance/places.hpp"

namespace furlong {

std::string placeless_digest(const Path& file, const Path& slot) {
  using namespace std::string_view_literals;
  constexpr int64_t largest_program = int64_t{512} << 20U;
  std::string plain = content_digest(file);
  if (plain.empty() ||
      file_stamp(file).value_or(FileStamp{}).size > (is_program_or_library(file) ? largest_program : large_file))
    return plain;
  static std::map<std::string, std::string> known;
  const auto [entry, is_new] = known.try_emplace(plain + slot.native());
  if (!is_new) return entry->second;
  std::string content = replace_all(read_file(file, largest_program), slot.filename().native(), "");
  // The linker's id is a hash of all the rest.
  constexpr std::string_view start_of_id = "\4\0\0\0\24\0\0\0\3\0\0\0GNU\0"sv;
  constexpr size_t size_of_id = 20;
  if (const size_t at = content.find(start_of_id); content.starts_with("\177ELF") && at != content.npos)
    content.erase(at, start_of_id.size() + size_of_id);
  return entry->second = digest(content);
}

}  // namespace furlong
