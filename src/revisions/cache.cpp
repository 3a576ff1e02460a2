#include "revisions/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include "base/error.hpp"
#include "base/hash.hpp"

namespace furlong {
namespace {

/// Names the repository, marks the folder as furlong's, and is locked by those who use it.
const std::string owner_name = "furlong-repository";
const std::string finished_name = "finished";
const std::string toolchain_name = "toolchain";
const std::string histories_name = "histories";
const std::string users_name = "users";

/// A file system without locks gets the benefit of the doubt.
bool take_lock(const Descriptor& file, int kind) {
  return flock(file.get(), kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace

Path BuildCache::root() {
  for (const auto& [variable, below] :
       {std::pair{"FURLONG_CACHE", "."}, {"XDG_CACHE_HOME", "furlong"}, {"HOME", ".cache/furlong"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') {
      return absolute_path(Path(value) / below);
    }
  }
  fail("there is no place for checkouts, as HOME is not set; name a folder in FURLONG_CACHE");
}

Path BuildCache::folder_of(const Path& repository) {
  return root() / digest(std::filesystem::weakly_canonical(repository).native()).substr(0, 12);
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
  std::vector<Path> folders;
  for (const Path& file : find_files(root(), "*/" + owner_name)) folders.push_back(file.parent_path());
  return folders;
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

BuildCache::Slot BuildCache::slot(const std::string& key) const { return {folder_ / key}; }

BuildCache::Slot BuildCache::slot(const std::string& key, const Keys& toolchain) const {
  return slot(digest(key + toolchain.identity()).substr(0, key.size()));
}

BuildCache::Slot BuildCache::latest(const std::string& key) const {
  const std::string name = read_if_possible(folder_ / (key + ".latest"));
  return slot(name.empty() ? key : name);
}

void BuildCache::note_latest(const std::string& key, const Slot& slot) const {
  write_file(folder_ / (key + ".latest"), slot.folder.filename().native());
}

std::optional<Keys> BuildCache::Slot::toolchain() const {
  if (!path_exists(folder / toolchain_name)) return std::nullopt;
  const std::string lines = read_file(folder / toolchain_name);
  Keys toolchain;
  for (const std::string_view line : split(lines, '\n')) {
    const size_t space = line.find(' ');
    if (space != std::string_view::npos) toolchain.set(line.substr(space + 1), std::string(line.substr(0, space)));
  }
  return toolchain;
}

void BuildCache::Slot::note_toolchain(const Keys& toolchain) const {
  std::string lines;
  for (const auto& [name, identity] : toolchain) lines += fmt::format("{} {}\n", identity, name);
  write_file(folder / toolchain_name, lines);
}

Descriptor BuildCache::Slot::try_to_lock() const {
  Descriptor file = Descriptor::open(folder.string() + ".lock", O_RDWR | O_CREAT);
  return take_lock(file, LOCK_EX) ? std::move(file) : Descriptor();
}

bool BuildCache::Slot::is_finished() const { return path_exists(folder / finished_name) && is_folder(source()); }

void BuildCache::Slot::finish(bool replaced_leftovers) const {
  std::string contents = replaced_leftovers ? "without leftovers" : "";
  for (const Path& file : programs_in(folder)) contents += file_digest(file);
  // After a power cut, the mark must not be there without the files that it vouches for.
  syncfs(Descriptor::open(folder, O_RDONLY).get());
  write_file(folder / finished_name, digest(contents));
}

std::string BuildCache::Slot::products() const { return read_if_possible(folder / finished_name); }

void BuildCache::Slot::clear() const {
  remove_tree(folder / finished_name);
  remove_tree(folder);
}

bool is_program_or_library(const Path& file) {
  const std::string name = file.filename();
  const bool is_library = name.ends_with(".so") || has_text(name, ".so.") || name.ends_with(".jar");
  return file_stamp(file) && (is_library || access(file.c_str(), X_OK) == 0);
}

std::vector<Path> programs_in(const Path& folder) {
  namespace fs = std::filesystem;
  std::vector<Path> programs;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name == ".git" || name == "CMakeFiles") entry.disable_recursion_pending();
    if (is_program_or_library(*entry)) programs.push_back(*entry);
  }
  std::ranges::sort(programs);
  return programs;
}

}  // namespace furlong
