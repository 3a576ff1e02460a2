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
  [[nodiscard]] Strings products() const { return used_.products(); }
  /// Whether it may have looked for a file, or used it.
  [[nodiscard]] bool may_have_wanted(const Path& file) const;

 private:
  const Command& command_;
  Named named_;
  UsedFiles::Places state_;
  UsedFiles used_;
  UsedFiles::Places wanted_;
  bool is_whole_ = true;
};

void save_build_inputs(const Path& file, const Observation& inputs);
/// Without files if none were saved.
Observation load_build_inputs(const Path& file);

}  // namespace furlong
