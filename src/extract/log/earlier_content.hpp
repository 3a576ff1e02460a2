#pragma once

#include "base/files.hpp"

namespace furlong {

/// What a file held before a run, so that lines which the run appends can be told from those of earlier runs.
class EarlierContent {
 public:
  explicit EarlierContent(const Path& file);

  /// Makes `is_still_in` work. A process has room for only so many of these.
  void watch(const Path& file);
  /// Whether the file has grown and still holds what it held: at its start, at its end, or within the same brackets.
  [[nodiscard]] bool is_part_of(const Path& file) const;
  /// Whether the old bytes themselves still start the file, and were not just written anew. False unless watched.
  [[nodiscard]] bool is_untouched_in(const Path& file) const;
  [[nodiscard]] bool has_size_of(const Path& file) const;

  /// Gives the number of lines at the top of a text that the rest needs to be read.
  using HeaderFinder = std::function<size_t(std::string_view whole, std::string_view rest)>;
  /// Copies what follows the old bytes. A table gets its header too, which a program writes only into a new file.
  void copy_rest(const Path& file, const Path& copy, const HeaderFinder& header_lines) const;

 private:
  /// Whether the old bytes, without so many at their end, are at that place.
  [[nodiscard]] bool stands_at(const Path& file, size_t offset, size_t left_out = 0) const;

  FileStamp stamp_;
  std::string head_;
  std::string tail_;
  std::shared_ptr<char> first_byte_;
};

}  // namespace furlong
