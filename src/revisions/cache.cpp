#include "revisions/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "model/layout.hpp"

namespace furlong {
namespace {

/// Names the repository, marks the folder as furlong's, and is locked by those who use it.
const std::string owner_name = "furlong-repository";
const std::string histories_name = "histories";
const std::string users_name = "users";

}  // namespace

bool take_lock(const Descriptor& file, int kind) {
  return flock(file.get(), kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

Path BuildCache::folder_of(const Path& repository) {
  return layout::user_cache() / digest(std::filesystem::weakly_canonical(repository).native()).substr(0, 12);
}

BuildCache::BuildCache(const Path& repository) : folder_(folder_of(repository)) {
  try {
    make_folders(objects() / "pack");
    use_ = Descriptor::open(folder_ / owner_name, O_RDWR | O_CREAT);
    use_.write(repository.string() + '\n', (folder_ / owner_name).native());
  } catch (const Error& error) {
    fail("{}; name another folder for checkouts in FURLONG_CACHE", error.what());
  }
  if (!take_lock(use_, LOCK_SH)) fail("{} is being cleaned; try again when 'furlong clean' is done", folder_.string());
}

std::vector<Path> BuildCache::all() {
  return mapped(find_files(layout::user_cache(), "*/" + owner_name), &Path::parent_path);
}

void BuildCache::clean(const Path& folder) {
  const Descriptor owner = Descriptor::open(folder / owner_name, O_RDWR);
  if (!take_lock(owner, LOCK_EX)) fail("{} is in use by another furlong; wait for it to end", folder.string());
  // If this is cut short, what is left must not pass for a finished build, and must be found by the next try.
  for (const Path& mark : find_files(folder, "*/" + finished_name)) std::filesystem::remove(mark);
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename() != owner_name && entry.path().filename() != histories_name) remove_tree(entry.path());
  }
  std::filesystem::remove(folder / owner_name);
  rmdir(folder.c_str());
}

Path BuildCache::histories() const { return folder_ / histories_name; }

void BuildCache::add_user(const Path& results) const {
  make_folders(folder_ / users_name);
  write_file(folder_ / users_name / digest(results.native()), results.native());
}

std::vector<Path> BuildCache::users_of(const Path& folder) {
  std::vector<Path> users;
  for (const Path& file : find_files(folder, users_name + "/*")) users.emplace_back(read_if_possible(file));
  return users;
}

}  // namespace furlong
