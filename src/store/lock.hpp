#pragma once

#include "base/files.hpp"

namespace furlong {

/// The right to write to a results folder, which is made if need be. The kernel gives it back when the process ends,
/// however it ends, so a lock is never stale.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);

  /// Who holds it now, such as "process 4242 on node1", or nothing. Asking disturbs no writer.
  static std::string holder(const Path& folder);

 private:
  Descriptor file_;
};

/// Refuses a folder that holds other people's files.
void check_results_folder(const Path& folder);

}  // namespace furlong
