#pragma once

#include <elf.h>
#include <cstring>
#include <string_view>

namespace furlong {

/// The records of a 64-bit ELF file, from its bytes. Any other file has no sections.
class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes) : bytes_(bytes), header_(record_at<Elf64_Ehdr>(0)) {
    if (!bytes.starts_with(ELFMAG) || header_.e_ident[EI_CLASS] != ELFCLASS64) header_ = {};
  }

  /// Zero where the bytes end too soon.
  template <typename Record>
  [[nodiscard]] Record record_at(uint64_t offset) const {
    Record record{};
    if (offset <= bytes_.size() && bytes_.size() - offset >= sizeof record)
      std::memcpy(&record, bytes_.data() + offset, sizeof record);
    return record;
  }
  [[nodiscard]] size_t sections() const { return header_.e_shnum; }
  [[nodiscard]] Elf64_Shdr section(size_t index) const {
    return record_at<Elf64_Shdr>(header_.e_shoff + index * sizeof(Elf64_Shdr));
  }
  /// Visits the records in the sections of this type, each with the index of the section that has its strings.
  template <typename Record, typename Visit>
  void for_each(uint32_t type, const Visit& visit) const {
    for (size_t i = 0; i < sections(); ++i) {
      const Elf64_Shdr table = section(i);
      if (table.sh_type != type) continue;
      for (uint64_t at = 0; at < std::min(table.sh_size, bytes_.size()); at += sizeof(Record))
        visit(record_at<Record>(table.sh_offset + at), table.sh_link);
    }
  }
  /// From the section of strings that has this index.
  [[nodiscard]] std::string_view text_at(size_t table, uint64_t offset) const {
    const std::string_view rest = bytes_.substr(std::min(bytes_.size(), section(table).sh_offset + offset));
    return rest.substr(0, rest.find('\0'));
  }
  [[nodiscard]] std::string_view name_of(const Elf64_Shdr& section) const {
    return text_at(header_.e_shstrndx, section.sh_name);
  }

 private:
  std::string_view bytes_;
  Elf64_Ehdr header_;
};

}  // namespace furlong
