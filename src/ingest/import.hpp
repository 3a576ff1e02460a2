#pragma once

#include "extract/extract.hpp"
#include "model/run_warnings.hpp"
#include "store/writer.hpp"

namespace furlong {

struct ImportRequest {
  std::vector<Path> paths;
  std::string reader;  ///< A built-in reader or a YAML file; empty to detect each file's format.
  std::string name_pattern;
  Keys keys;
  Path results;
  std::function<bool(const std::string& benchmark, const Keys& cell)> wanted;
  std::function<void(size_t done, size_t files)> on_progress = [](size_t, size_t) {};
};

struct ImportSummary {
  std::map<std::string, size_t> statuses;  ///< Of the logs that were read now.
  size_t unchanged = 0;
  size_t under_other_keys = 0;  ///< Of those read now, the ones that the results hold under other keys too.
  Strings superseded;           ///< Earlier logs whose names and keys a log from another folder has taken.
  Strings older;                ///< Logs that were left out, since a newer one has their names and keys.
  Strings unmatched;            ///< Files whose names do not fit the pattern.
  Strings unread;               ///< A message for each file in no known format that stands for no run.
  Strings promoted;
  RunWarnings warnings;
  bool stopped = false;
};

/// Stores logs that were made elsewhere, and leaves them untouched. `should_stop` is asked between files.
ImportSummary import_logs(const ImportRequest& request, const std::function<bool()>& should_stop);

/// The one built-in reader that recognises the log, or else an empty name and the reason in `why_not`.
std::string detect_reader(const Log& log, std::string& why_not);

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
