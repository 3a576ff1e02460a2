#pragma once

#include <set>

#include "base/files.hpp"

namespace furlong {

// The kernel tells of these by inotify, so nothing is put into the measured processes. It does not tell who opened a
// file.

/// Tells which of some files have been opened.
class OpenWatch {
 public:
  OpenWatch();

  /// Returns false if the kernel will watch no more. A file that is missing or unreadable is passed over.
  bool watch(const std::string& file);

  struct Events {
    std::set<std::string> opened;
    std::set<std::string> touched;  ///< Those, and the ones that were moved or deleted and so are no longer watched.
    bool some_were_lost = false;
  };
  /// Makes room in the kernel's queue, which holds some thousands of events.
  void collect();
  /// Since the last call.
  Events take();

 private:
  Descriptor inotify_;
  std::unordered_map<int, Strings> files_;  ///< Several paths can lead to one file.
  Events events_;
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
