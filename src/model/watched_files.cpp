#include "model/watched_files.hpp"

#include "base/text.hpp"

namespace furlong {

std::string files_to_text(const WatchedFiles& files) {
  std::string text;
  for (const auto& [path, file] : files) text += path + '\0' + static_cast<char>(file.kind) + file.digest + '\0';
  return text;
}

WatchedFiles files_from_text(std::string_view text, bool only_written) {
  const std::vector<std::string_view> fields = split(text, '\0');
  WatchedFiles files;
  for (size_t i = 0; i + 1 < fields.size(); i += 2) {
    const WatchedFile::Kind kind{fields[i + 1].at(0)};
    if (only_written && !WatchedFile{kind}.is_written()) continue;
    files.emplace_hint(files.end(), fields[i], WatchedFile{kind, std::string(fields[i + 1].substr(1))});
  }
  return files;
}

}  // namespace furlong
