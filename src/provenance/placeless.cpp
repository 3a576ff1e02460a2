#include "provenance/placeless.hpp"

#include <elf.h>
#include <cstring>
#include <map>
#include "base/hash.hpp"
#include "process/digests.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

/// Zero where the bytes end too soon.
template <typename Record>
Record record_at(std::string_view bytes, uint64_t offset) {
  Record record{};
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof record)
    std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

/// What is for a debugger comes in an order that depends on the place, and the linker's id is a hash of it.
void blank_what_never_runs(std::string& program) {
  const auto header = record_at<Elf64_Ehdr>(program, 0);
  if (!program.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) return;
  const auto section_at = [&](size_t index) {
    return record_at<Elf64_Shdr>(program, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const uint64_t names = section_at(header.e_shstrndx).sh_offset;
  for (size_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr section = section_at(i);
    const std::string_view name = std::string_view(program).substr(std::min(program.size(), names + section.sh_name));
    if (section.sh_offset > program.size() || (!name.starts_with(".debug_") && !name.starts_with(".note.gnu.build-id")))
      continue;
    std::fill_n(program.data() + section.sh_offset, std::min(section.sh_size, program.size() - section.sh_offset),
                '\0');
  }
}

}  // namespace

std::string placeless_digest(const Path& file, const Path& slot) {
  constexpr int64_t largest_program = int64_t{512} << 20U;
  std::string plain = content_digest(file);
  if (plain.empty() ||
      file_stamp(file).value_or(FileStamp{}).size > (is_program_or_library(file) ? largest_program : large_file))
    return plain;
  static std::map<std::string, std::string> known;
  const auto [entry, is_new] = known.try_emplace(plain + slot.native());
  if (!is_new) return entry->second;
  std::string content = read_file(file, largest_program);
  blank_what_never_runs(content);
  return entry->second = digest(replace_all(std::move(content), slot.filename().native(), ""));
}

}  // namespace furlong
