#pragma once

#include "ingest/import.hpp"

namespace furlong {

struct LogFile {
  Path path;
  std::string relative;  ///< Below the folder that was given.
  Keys keys{};           ///< From its name and from `--set`. Without a pattern, `file` is its relative path.
};

/// The files below the request's paths whose names fit its pattern. The others are added to `unmatched`.
std::vector<LogFile> find_logs(const ImportRequest& request, Strings& unmatched);

int64_t modified_ms(const Path& file);
/// Whether the imported or adopted run is older than one of that date. A file's date may be that of a copy, so it is
/// never held against a date that the newcomer's log states.
bool is_older(const Run& run, int64_t date_ms, bool is_stated);

}  // namespace furlong
