#include "provenance/placeless.hpp"

#include <map>
#include "base/hash.hpp"
#include "process/digests.hpp"
#include "provenance/elf.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

/// What is for a debugger comes in an order that depends on the place, and the linker's id is a hash of it.
void blank_what_never_runs(std::string& program) {
  const ElfFile elf(program);
  for (size_t i = 0; i < elf.sections(); ++i) {
    const Elf64_Shdr section = elf.section(i);
    const std::string_view name = elf.name_of(section);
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
