#include "base/files.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>
#include <array>
#include <atomic>
#include <cerrno>
#include <set>
#include <span>

namespace furlong {
namespace {

namespace fs = std::filesystem;

/// The folders that a walk is inside, by device and inode.
using Trail = std::vector<std::pair<dev_t, ino_t>>;

bool enter_folder(const Path& folder, Trail& trail) {
  struct stat about{};
  if (stat(folder.c_str(), &about) != 0 || !S_ISDIR(about.st_mode)) return false;
  if (contains(trail, std::pair(about.st_dev, about.st_ino))) return false;
  trail.emplace_back(about.st_dev, about.st_ino);
  return true;
}

void list_into(Strings& names, const Path& folder, const std::string& prefix, size_t depth, Trail trail) {
  if (depth == 0 || !enter_folder(folder, trail)) return;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = prefix + entry.path().filename().string();
    if (entry.is_regular_file(error)) {
      names.push_back(name);
    } else {
      list_into(names, entry.path(), name + '/', depth - 1, trail);
    }
  }
}

void glob_into(std::set<std::string>& found, const Path& at, std::span<const std::string_view> parts, Trail trail) {
  if (parts.empty()) {
    if (file_stamp(at)) found.insert(at.lexically_normal());
    return;
  }
  const std::string part(parts.front());
  if (path_exists(at / part)) {
    glob_into(found, at / part, parts.subspan(1), trail);
    return;
  }
  const bool any_depth = part == "**";
  if (any_depth) {
    if (!enter_folder(at, trail)) return;
    if (parts.size() > 1) glob_into(found, at, parts.subspan(1), {});
  }
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(at, error)) {
    if (fnmatch(part.c_str(), entry.path().filename().c_str(), FNM_PERIOD) != 0) continue;
    if (any_depth && entry.is_directory(error)) {
      // furlong's own logs are never an input, or each run would add values to the next.
      if (!path_exists(entry.path() / "furlong.db")) glob_into(found, entry.path(), parts, trail);
    } else {
      glob_into(found, entry.path(), parts.subspan(1), trail);
    }
  }
}

int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::open(const Path& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file) fail_system((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", short_path(path));
  return file;
}

std::string Descriptor::read(size_t most, std::string_view name) const {
  std::string bytes;
  read_onto(bytes, most, name);
  return bytes;
}

size_t Descriptor::read_onto(std::string& bytes, size_t most, std::string_view name) const {
  const size_t start = bytes.size();
  size_t filled = start;
  while (filled < start + most) {
    if (filled == bytes.size()) {
      bytes.resize(std::min(start + most, std::max({size_t{8192}, 4 * filled, bytes.capacity()})));
    }
    const ssize_t got = ::read(number_, bytes.data() + filled, bytes.size() - filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_system("read", name);
    if (got > 0) filled += static_cast<size_t>(got);
  }
  bytes.resize(filled);
  return filled - start;
}

void Descriptor::write(std::string_view bytes, std::string_view name) const {
  while (!bytes.empty()) {
    const ssize_t put = ::write(number_, bytes.data(), bytes.size());
    if (put < 0 && errno != EINTR) fail_system("write", name);
    if (put > 0) bytes.remove_prefix(static_cast<size_t>(put));
  }
}

static std::array<std::atomic<const char*>, 32> temporary_folders;

static void replace_temporary_folder(const char* before, const char* now) {
  const auto place = std::ranges::find_if(temporary_folders, [&](const auto& each) { return each == before; });
  if (place != temporary_folders.end()) *place = now;
}

void TemporaryFolder::leave_none_and_exit(int status) {
  const std::array number{char('0' + status / 100), char('0' + status / 10 % 10), char('0' + status % 10), '\0'};
  std::array<const char*, temporary_folders.size() + 5> words{"sh", "-c", R"(rm -rf -- "$@"; exit $0)", number.data()};
  std::ranges::copy_if(temporary_folders, words.begin() + 4, [](const char* path) { return path != nullptr; });
  execv("/bin/sh", const_cast<char* const*>(words.data()));
  _exit(status);
}

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const Path base = fs::temp_directory_path(error);
  std::string name = (error ? Path("/tmp") : base) / "furlong-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_system("create", name);
  path_ = absolute_path(name);
  replace_temporary_folder(nullptr, path_.c_str());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  replace_temporary_folder(path_.c_str(), nullptr);
}

std::optional<FileStamp> file_stamp(const Path& path) {
  struct stat about{};
  if (stat(path.c_str(), &about) != 0 || !S_ISREG(about.st_mode)) return std::nullopt;
  return FileStamp{about.st_ino, about.st_size, nanoseconds(about.st_mtim), nanoseconds(about.st_ctim)};
}

bool is_folder(const Path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool path_exists(const Path& path) { return access(path.c_str(), F_OK) == 0; }

Path absolute_path(const Path& path) {
  const Path full = fs::absolute(path.empty() ? "." : path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

std::string short_path(const Path& path) {
  std::error_code ignored;
  const std::string inside = fs::current_path(ignored).string() + '/';
  return path.string().starts_with(inside) ? path.string().substr(inside.size()) : path.string();
}

std::string read_file(const Path& path, size_t limit) {
  const std::optional<FileStamp> stamp = file_stamp(path);
  if (!stamp || std::cmp_less_equal(stamp->size, limit)) {
    std::string bytes = Descriptor::open(path, O_RDONLY).read(limit + 1, path.native());
    if (bytes.size() <= limit) return bytes;
  }
  fail("{} is larger than the limit of {} MiB; is it the right file?", short_path(path), limit >> 20U);
}

std::string read_if_possible(const Path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  try {
    return file ? file.read(size_t{4} << 20U, path.native()) : "";
  } catch (const Error&) {
    return {};
  }
}

std::string read_tail(const Path& path, size_t most) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return {};
  lseek(file.get(), -static_cast<off_t>(most), SEEK_END);  // fails, and stays at the start, in a short file
  return file.read(most, path.native());
}

void write_file(const Path& path, std::string_view bytes, bool durable) {
  // A device, a pipe or a link must stay what it is.
  if (std::error_code ignored; fs::is_symlink(path, ignored) || (path_exists(path) && !file_stamp(path))) {
    Descriptor::open(path, O_WRONLY | O_CREAT | O_TRUNC).write(bytes, path.native());
    return;
  }
  const Path draft = path.parent_path() / fmt::format(".furlong-{}.tmp", getpid());
  try {
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file) fail_system("write", short_path(path));
    file.write(bytes, path.native());
    if ((durable && fsync(file.get()) != 0) || rename(draft.c_str(), path.c_str()) != 0) {
      fail_system("write", short_path(path));
    }
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

void make_folders(const Path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  errno = error.value();
  if (error) fail_system("create the folder", short_path(path));
}

void remove_tree(const Path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
    if (fs::is_directory(entry->symlink_status())) {
      fs::permissions(*entry, fs::perms::owner_all, fs::perm_options::add, error);
    }
  }
  fs::remove_all(path, error);
  errno = error.value();
  if (error) fail_system("remove", short_path(path));
}

Strings list_files(const Path& folder, size_t depth) {
  Strings names;
  list_into(names, folder, "", depth, {});
  std::ranges::sort(names, natural_less);
  return names;
}

std::vector<Path> find_files(const Path& base, const std::string& glob) {
  std::vector<std::string_view> parts = split(glob, '/');
  std::erase(parts, "");
  std::set<std::string> found;
  glob_into(found, glob.starts_with('/') ? "/" : base, parts, {});
  Strings sorted(found.begin(), found.end());
  std::ranges::sort(sorted, natural_less);
  return {sorted.begin(), sorted.end()};
}

std::string slug(std::string_view text, size_t most) {
  std::string name;
  for (const char c : text) {
    if (name.size() == most) break;
    if (is_word(c) || (!name.empty() && is_one_of(c, ".-+"))) {
      name += c;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name.empty() ? "_" : name;
}

}  // namespace furlong
