#pragma once

#include "extract/values/table_columns.hpp"
#include "model/run.hpp"

namespace furlong {

/// A file that a reader's `from` names.
struct FoundFile {
  std::string name;  ///< For messages.
  Path path;
  Keys keys;  ///< From its name.
};

struct FoundFiles {
  std::vector<FoundFile> files;
  std::string absence;  ///< Why there are none.
};

/// What a run left behind.
struct Output {
  /// Named `stdout` and `stderr`. Without `files`, there is one imported log, which every reader reads.
  std::vector<Log> streams;
  std::function<FoundFiles(const Reader&)> files{};
};

/// Is told how a reading goes, for someone who tries a reader out. Either member may be empty.
struct Trace {
  std::function<void(const std::string&)> step{};
  RoleListener column{};  ///< It hears of a column once for each row.
};

/// Gives a run its measurements, status and evidence. It must have its `ending`, and keeps what furlong measured
/// itself. A log that was made elsewhere also gives it the date that the log states.
void read_output(Run& run, const ReaderConfig& config, const Output& output, const Trace& trace = {});

/// Reads a stored run's logs with new settings. Returns false, and changes nothing, if some of
/// its logs have been deleted.
bool reread(const Path& results, Run& run, const ReaderConfig& reader_config, Keys placeholders, const Path& base);

bool has_its_logs(const Path& results, const Run& run);
/// Whether the user has changed how the run is read, and it cannot be read again.
bool needs_lost_logs(const Path& results, const Run& run, const ReaderConfig& reader_config);

}  // namespace furlong
