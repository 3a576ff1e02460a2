#include "builds/slot.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/hash.hpp"

namespace furlong {

BuildSlot BuildSlot::of(const BuildCache& cache, const std::string& key, const Keys& toolchain) {
  return {cache.folder() / digest(key + toolchain.identity()).substr(0, key.size())};
}

BuildSlot BuildSlot::latest(const BuildCache& cache, const std::string& key) {
  const std::string name = read_if_possible(cache.folder() / (key + ".latest"));
  return {cache.folder() / (name.empty() ? key : name)};
}

void BuildSlot::note_as_latest(const std::string& key) const {
  write_file(folder.parent_path() / (key + ".latest"), folder.filename().native());
}

Keys BuildSlot::toolchain() const {
  const std::string lines = read_if_possible(folder / "toolchain");
  Keys toolchain;
  for (const std::string_view line : split(lines, '\n')) {
    const size_t space = line.find(' ');
    if (space != std::string_view::npos) toolchain.set(line.substr(space + 1), std::string(line.substr(0, space)));
  }
  return toolchain;
}

void BuildSlot::note_toolchain(const Keys& toolchain) const {
  std::string lines;
  for (const auto& [name, identity] : toolchain) lines += fmt::format("{} {}\n", identity, name);
  write_file(folder / "toolchain", lines);
}

Descriptor BuildSlot::try_to_lock() const {
  Descriptor file = Descriptor::open(folder.string() + ".lock", O_RDWR | O_CREAT);
  return take_lock(file, LOCK_EX) ? std::move(file) : Descriptor();
}

bool BuildSlot::is_finished() const { return path_exists(folder / BuildCache::finished_name) && is_folder(source()); }

void BuildSlot::finish(bool replaced_leftovers) const {
  std::string contents = replaced_leftovers ? "without leftovers" : "";
  for (const Path& file : programs_in(folder)) contents += file_digest(file);
  // After a power cut, the mark must not be there without the files that it vouches for.
  syncfs(Descriptor::open(folder, O_RDONLY).get());
  write_file(folder / BuildCache::finished_name, digest(contents));
}

std::string BuildSlot::products() const { return read_if_possible(folder / BuildCache::finished_name); }

void BuildSlot::clear() const {
  remove_tree(folder / BuildCache::finished_name);
  remove_tree(folder);
}

bool is_program_or_library(const Path& file) {
  const std::string name = file.filename();
  const bool is_library = name.ends_with(".so") || has_text(name, ".so.") || name.ends_with(".jar");
  return file_stamp(file) && (is_library || access(file.c_str(), X_OK) == 0);
}

std::vector<Path> programs_in(const Path& folder) {
  namespace fs = std::filesystem;
  std::vector<Path> programs;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name == ".git" || name == "CMakeFiles") entry.disable_recursion_pending();
    if (is_program_or_library(*entry)) programs.push_back(*entry);
  }
  std::ranges::sort(programs);
  return programs;
}

}  // namespace furlong
