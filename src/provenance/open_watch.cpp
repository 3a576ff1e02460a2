#include "provenance/open_watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>
#include <array>
#include <cerrno>

namespace furlong {
namespace {

Descriptor new_inotify() { return Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)); }

void for_each_event(const Descriptor& inotify, const std::function<void(const inotify_event&)>& visit) {
  alignas(inotify_event) std::array<char, 16384> buffer;
  while (true) {
    const ssize_t size = read(inotify.get(), buffer.data(), buffer.size());
    if (size <= 0) return;
    for (size_t at = 0; std::cmp_less(at, size);) {
      const auto& event = *reinterpret_cast<const inotify_event*>(&buffer.at(at));
      visit(event);
      at += sizeof event + event.len;
    }
  }
}

}  // namespace

OpenWatch::OpenWatch() : inotify_(new_inotify()) {}

bool OpenWatch::watch(const std::string& file) {
  if (!inotify_) return false;
  // Not IN_ONESHOT: the watch would be taken down on the command's time, which costs far more than an event.
  const int number = inotify_add_watch(inotify_.get(), file.c_str(), IN_OPEN | IN_MOVE_SELF | IN_DELETE_SELF);
  if (number < 0) return errno != ENOSPC && errno != ENOMEM;
  add_once(files_[number], file);
  return true;
}

void OpenWatch::collect() {
  for_each_event(inotify_, [&](const inotify_event& event) {
    events_.some_were_lost |= (event.mask & IN_Q_OVERFLOW) != 0;
    const auto watched = files_.find(event.wd);
    if (watched == files_.end()) return;
    const Strings& paths = watched->second;
    events_.touched.insert(paths.begin(), paths.end());
    if ((event.mask & IN_OPEN) != 0) {
      events_.opened.insert(paths.begin(), paths.end());
      return;
    }
    inotify_rm_watch(inotify_.get(), event.wd);
    files_.erase(watched);
  });
}

OpenWatch::Events OpenWatch::take() {
  collect();
  return std::exchange(events_, {});
}

FolderWatch::FolderWatch(const std::vector<Path>& roots) : inotify_(new_inotify()) {
  namespace fs = std::filesystem;
  const auto watch = [&](const Path& folder) {
    is_whole_ &= inotify_add_watch(inotify_.get(), folder.c_str(), IN_OPEN) >= 0;
  };
  for (const Path& root : roots) {
    watch(root);
    std::error_code error;
    fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
    for (; is_whole_ && entry != end(entry); entry.increment(error)) {
      if (entry->is_symlink(error) || !entry->is_directory(error)) continue;
      watch(entry->path());
    }
  }
  may_have_been_read();  // listing them has filled the queue
}

bool FolderWatch::may_have_been_read() {
  bool read = !is_whole_;
  // Interpreters list the working folder whatever they then load, so that does not count.
  for_each_event(inotify_, [&](const inotify_event& event) { read |= (event.mask & (IN_ISDIR | IN_IGNORED)) == 0; });
  return read;
}

}  // namespace furlong
