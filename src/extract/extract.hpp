#pragma once

#include <functional>

#include "extract/log/log.hpp"
#include "extract/reader_config.hpp"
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

/// Is told each step of a reading, for someone who tries a reader out.
using Trace = std::function<void(const std::string&)>;

/// Gives a run its measurements, status and evidence. It must have its `ending`, and keeps what furlong measured
/// itself.
void read_output(Run& run, const ReaderConfig& reading, const Output& output, const Trace& trace = nullptr);

}  // namespace furlong
