#pragma once

#include <memory>

#include "base/files.hpp"

namespace furlong {

/// What a file held before a run, so that lines which the run appends can be told from those of earlier runs.
class EarlierContent {
 public:
  explicit EarlierContent(const Path& file);

  /// Makes `is_still_in` work. A process has room for only so many of these.
  void watch(const Path& file);
  /// Whether the file is longer now, and starts with the same bytes.
  [[nodiscard]] bool is_start_of(const Path& file) const;
  /// For a file that starts alike: whether these are the old bytes, or the run wrote the same ones anew.
  /// Absent if the file was not watched.
  [[nodiscard]] std::optional<bool> is_still_in(const Path& file) const;
  /// Copies what follows the old bytes. A table gets its header too, which a program writes only into a new file.
  void copy_rest(const Path& file, const Path& copy, bool with_header) const;

 private:
  FileStamp stamp_;
  std::string head_;
  std::string tail_;
  std::shared_ptr<char> first_byte_;
};

}  // namespace furlong
