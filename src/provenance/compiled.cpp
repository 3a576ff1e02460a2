#include "provenance/compiled.hpp"
#include "provenance/elf.hpp"

namespace furlong {

namespace {

/// Its first member has a count with the high byte first, as many offsets, and then the names. Empty for other files.
std::set<std::string_view> index_of_archive(std::string_view bytes) {
  constexpr size_t start = 68;
  if (!bytes.starts_with("!<arch>\n/ ") || bytes.size() < start + 4) return {};
  size_t count = 0;
  for (const char byte : bytes.substr(start, 4)) count = count << 8U | static_cast<unsigned char>(byte);
  std::set<std::string_view> names;
  for (size_t at = start + 4 * (count + 1); count > 0 && at < bytes.size(); --count) {
    const std::string_view name = bytes.substr(at, bytes.find('\0', at) - at);
    names.insert(name);
    at += name.size() + 1;
  }
  return names;
}

/// Those that it seems to define: the words before a parenthesis on lines that start at the margin.
void add_functions(std::set<std::string>& names, std::string_view source) {
  for (const std::string_view line : split(source, '\n')) {
    if (line.empty() || !is_word(line.front()) || line.starts_with("static") || trim(line).ends_with(';')) continue;
    for (size_t at = line.find('('); at != line.npos; at = line.find('(', at + 1)) {
      const std::string_view before = trim(line.substr(0, at));
      const std::string name(std::find_if_not(before.rbegin(), before.rend(), is_word).base(), before.end());
      if (!name.empty()) names.insert(name);
    }
  }
}

}  // namespace

const std::string& CompiledFile::bytes() {
  constexpr int64_t largest = int64_t{256} << 20U;
  if (!bytes_) {
    const std::optional<FileStamp> stamp = file_stamp(file_);
    bytes_ = stamp && stamp->size <= largest ? read_file(file_, largest) : "";
  }
  return *bytes_;
}

bool CompiledFile::lists(const std::string& text) { return has_text(bytes(), text + '\0'); }

bool CompiledFile::is_mostly_made_of(const Strings& names) {
  const std::string& bytes = this->bytes();
  std::set<std::string> sources;
  for (const std::string ending : {".c", ".cc", ".cpp"}) {
    for (size_t at = bytes.find(ending + '\0'); at != bytes.npos; at = bytes.find(ending + '\0', at + 1)) {
      size_t start = at;
      while (start > 0 && (is_word(bytes[start - 1]) || bytes[start - 1] == '-')) --start;
      if (start < at && (start == 0 || bytes[start - 1] == '\0'))
        sources.insert(bytes.substr(start, at - start) + ending);
    }
  }
  sources.erase("crtstuff.c");  // the compiler's own
  const auto own = std::ranges::count_if(sources, [&](const std::string& source) { return contains(names, source); });
  return std::cmp_greater(2 * own, sources.size());
}

size_t CompiledFile::count_exported(const Strings& functions) {
  if (!exported_) {
    exported_ = index_of_archive(bytes());
    const ElfFile elf(bytes());
    elf.for_each<Elf64_Sym>(SHT_DYNSYM, [&](const Elf64_Sym& symbol, size_t texts) {
      if (symbol.st_shndx != SHN_UNDEF) exported_->insert(elf.text_at(texts, symbol.st_name));
    });
  }
  return filtered(functions, [&](const std::string& name) { return exported_->contains(name); }).size();
}

std::optional<Strings> CompiledFile::libraries() {
  const ElfFile elf(bytes());
  if (elf.sections() == 0) return std::nullopt;
  Strings names;
  elf.for_each<Elf64_Dyn>(SHT_DYNAMIC, [&](const Elf64_Dyn& entry, size_t texts) {
    if (entry.d_tag == DT_NEEDED) names.emplace_back(elf.text_at(texts, entry.d_un.d_val));
  });
  return names;
}

bool may_shape_compiled_code(const Path& file) {
  static const Strings globs = split_list(
      "*.c,*.cc,*.cpp,*.cxx,*.h,*.hh,*.hpp,*.pyx,*.pxd,*.pxi,*.rs,*.gyp,*.gypi,*.cmake,*.mk,setup.py,setup.cfg,"
      "build.py,pyproject.toml,Cargo.toml,Makefile,CMakeLists.txt,meson.build");
  return any_glob_match(globs, file.filename());
}

Strings literals_in(const Path& folder) {
  constexpr size_t shortest = 20;
  constexpr size_t most_of_a_source = 12;
  Strings all;
  for (const std::string& name : list_files(folder, 1)) {
    const std::string source = name.ends_with(".c") ? read_if_possible(folder / name) : "";
    const size_t most = all.size() + most_of_a_source;
    for (const std::string_view line : split(source, '\n')) {
      const std::vector<std::string_view> parts = split(line, '"');
      if (parts.size() == 3 && parts[1].size() >= shortest && !contains(parts[1], '\\') && all.size() < most)
        add_once(all, std::string(parts[1]));
    }
  }
  all.resize(std::min(all.size(), 10 * most_of_a_source));
  return all;
}

Strings functions_shaped_by(const Path& checkout, const Path& file) {
  std::set<std::string> names;
  if (file.extension() == ".c") {
    add_functions(names, read_if_possible(checkout / file));
  } else if (may_shape_compiled_code(file) && !any_glob_match({"*.cc", "*.cpp", "*.cxx", "*.pyx", "*.rs"}, file)) {
    const Path folder = checkout / file.parent_path();
    for (const Path& near : {folder, folder / "src", folder / "lib"}) {
      for (const std::string& name : list_files(near, 1)) {
        if (name.ends_with(".c")) add_functions(names, read_if_possible(near / name));
      }
    }
  }
  names.erase("main");
  return listed(names);
}

}  // namespace furlong
