#pragma once

#include <unordered_map>

#include "base/files.hpp"

namespace furlong {

// The kernel tells of these by inotify, so nothing is put into the measured processes. It does not tell who opened a
// file.

/// Tells which of some files have been opened. Each reports once until it is watched again, so a command that opens one
/// a million times pays for one event.
class OpenWatch {
 public:
  OpenWatch();

  /// Returns false if the kernel will watch no more. A file that is missing or unreadable is passed over.
  bool watch(const std::string& file);

  struct Events {
    Strings opened;
    Strings spent;  ///< Those, and the ones that were moved or deleted. They are no longer watched.
    bool some_were_lost = false;
  };
  /// Since the last call.
  Events take();

 private:
  Descriptor inotify_;
  std::unordered_map<int, Strings> files_;  ///< Several paths can lead to one file.
};

/// Tells whether any file below some folders has been opened.
class FolderWatch {
 public:
  explicit FolderWatch(const std::vector<Path>& roots);

  /// Since the last call. It also holds if they could not all be watched.
  bool may_have_been_read();

 private:
  Descriptor inotify_;
  bool is_whole_ = true;
};

}  // namespace furlong
