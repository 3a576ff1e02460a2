#include <set>

#include "builds/slot.hpp"

namespace furlong {
namespace {

std::set<Path> whole_paths_in(std::string_view text) {
  std::set<Path> paths;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(" \t\r\n'\"=,;:()<>|&", start), text.size());
    if (text[start] == '/') paths.insert(absolute_path(text.substr(start, end - start)));
    start = end + 1;
  }
  return paths;
}

/// The place itself, and what it holds as a folder or as a prefix.
std::vector<Path> files_at(const Path& place) {
  std::vector<Path> files{place};
  for (const Path& folder : {place, place / "bin", place / "lib", place / "lib64"}) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      files.push_back(entry->path());
    }
  }
  return files;
}

}  // namespace

Strings installed_outside(const Path& own_folder, std::string_view text, int64_t started_ns) {
  const auto is_own = [&](const Path& path) { return (path / "").native().starts_with((own_folder / "").native()); };
  Strings installed;
  for (const Path& place : whole_paths_in(text)) {
    if (is_own(place)) continue;
    for (const Path& file : files_at(place)) {
      const std::optional<FileStamp> stamp = file_stamp(file);
      if (stamp && stamp->changed_ns >= started_ns && is_program_or_library(file)) add_once(installed, file.native());
    }
  }
  return installed;
}

}  // namespace furlong
