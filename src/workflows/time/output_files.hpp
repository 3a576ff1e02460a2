#pragma once

#include "base/files.hpp"

namespace furlong {

/// The files that `time --output` fills with what its commands print. Their content cannot tell them from a user's own
/// files, so the cache notes each as it was left when this object ended.
class OutputFiles : Immovable {
 public:
  /// Refuses a file that holds anything but an earlier output.
  explicit OutputFiles(std::vector<Path> files);
  ~OutputFiles();

 private:
  std::vector<Path> files_;
};

/// Refuses a file that cannot be written, or that holds anything but an earlier export.
void check_export_file(const std::string& flag, const Path& file);

}  // namespace furlong
