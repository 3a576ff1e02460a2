#pragma once

#include "provenance/file_check.hpp"
#include "provenance/used_files.hpp"

namespace furlong {

/// Finds what one build uses. It is made before the build runs.
class BuildInputs {
 public:
  BuildInputs(const PathNames& names, const Command& command);

  /// Null for a build that was not traced.
  void add(const FileTrace* trace);
  [[nodiscard]] Observation observation();
  /// All that it wrote, in caches too.
  [[nodiscard]] const std::set<std::string>& written() const { return written_; }
  [[nodiscard]] WatchedFiles missed_in_checkout() const { return used_.missed_in_checkout(); }
  /// Whether it may have looked for a file, or used it.
  [[nodiscard]] bool may_have_wanted(const Path& file) const;

 private:
  const Command& command_;
  Named named_;
  UsedFiles::Places state_;
  UsedFiles used_;
  UsedFiles::Places wanted_;
  std::set<std::string> written_;
  bool is_whole_ = true;
};

void save_build_inputs(const Path& file, const Observation& inputs);
/// Without files if none were saved.
Observation load_build_inputs(const Path& file);

}  // namespace furlong
