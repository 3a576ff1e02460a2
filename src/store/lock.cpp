#include "store/lock.hpp"

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "model/layout.hpp"
#include "store/store.hpp"

namespace furlong {
namespace {

struct flock whole_file() {
  struct flock range{};
  range.l_type = F_WRLCK;
  return range;
}

}  // namespace

void check_results_folder(const Path& folder) {
  if (!path_exists(folder) || Store::exists(folder)) return;
  if (!is_folder(folder)) fail("{} is a file, so it cannot hold results; name a folder with -o", short_path(folder));
  const bool begun_by_furlong = path_exists(layout::lock(folder));
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name == "lost+found" || (begun_by_furlong && (name == layout::lock_name || name.starts_with('.')))) continue;
    fail("{} holds files that are not furlong's, such as {}; name a new or empty folder with -o", short_path(folder),
         name);
  }
}

FolderLock::FolderLock(const Path& folder) {
  check_results_folder(folder);
  make_folders(folder);
  file_ = Descriptor::open(layout::lock(folder), O_RDWR | O_CREAT);
  // A command that reads may hold it for a moment, to take in what Slurm jobs have written.
  int tries = path_exists(layout::slurm_batches(folder)) ? 50 : 1;
  for (struct flock range = whole_file(); fcntl(file_.get(), F_OFD_SETLK, &range) != 0; usleep(100'000)) {
    if (--tries > 0) continue;
    if (errno != EAGAIN && errno != EACCES) {
      fail("cannot lock {}: {}; use a folder on a file system with locks (for Lustre, the mount option flock)",
           short_path(folder), errno_text(errno));
    }
    fail(
        "{} is in use by another furlong ({}); wait for it, watch it with 'furlong status', or use another folder with "
        "-o",
        short_path(folder), holder(folder));
  }
  utsname system{};
  uname(&system);
  file_.write(fmt::format("{:<120}\n", fmt::format("process {} on {}", getpid(), system.nodename)),
              short_path(layout::lock(folder)));
  if (!path_exists(layout::ignore_file(folder))) write_file(layout::ignore_file(folder), "*\n");
}

std::string FolderLock::holder(const Path& folder) {
  const Descriptor file(open(layout::lock(folder).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock range = whole_file();
  if (!file || fcntl(file.get(), F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK) return {};
  const std::string name(trim(file.read(256, layout::lock_name)));
  return name.empty() ? "another process" : name;
}

}  // namespace furlong
