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

}  // namespace furlong
