#include "builds/slot.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <set>

#include "base/hash.hpp"
#include "process/digests.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

namespace fs = std::filesystem;

constexpr char mark_of_numbered = 'x';
const std::string stamps_name = "stamps";
const std::string departure_name = "departed";
const std::string incremental_name = "incremental";
const std::string failed_name = "failed";

/// `visit` returns whether to go into an entry that is a folder. Links are not followed.
void for_each_below(const Path& folder, const std::function<bool(const fs::directory_entry&)>& visit) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
       !error && entry != end; entry.increment(error)) {
    if (!visit(*entry)) entry.disable_recursion_pending();
  }
}

/// By name, for all that the checkout and the build hold. git keeps its own books.
WatchedFiles stamps_in(const BuildSlot& slot) {
  WatchedFiles stamps;
  for (const Path& top : {slot.source(), slot.build()}) {
    for_each_below(top, [&](const fs::directory_entry& entry) {
      struct stat about{};
      if (entry.path().filename() == ".git" || lstat(entry.path().c_str(), &about) != 0) return false;
      stamps[entry.path().native().substr(slot.folder.native().size() + 1)].digest =
          S_ISDIR(about.st_mode) ? ""
                                 : fmt::format("{} {}.{}", about.st_size, about.st_mtim.tv_sec, about.st_mtim.tv_nsec);
      return true;
    });
  }
  return stamps;
}

/// Build tools keep their books, with the time of day, in hidden files and CMakeFiles.
std::string digest_of_data(const BuildSlot& slot) {
  std::set<Path> files;
  const std::string made = path_exists(slot.made()) ? read_file(slot.made()) : "";
  for (const std::string_view name : split(made, '\0')) files.insert(slot.source() / name);
  for_each_below(slot.build(), [&](const fs::directory_entry& entry) { return files.insert(entry).second; });
  std::string contents;
  for (const Path& file : files) {
    const std::string name = file.native().substr(slot.folder.native().size());
    if (!has_text(name, "/.") && !has_text(name, "/CMakeFiles/") && !is_compiled(file))
      contents += name + content_digest(file);
  }
  return digest(contents);
}

/// One byte of one file stands for each slot, so that any number of them take one descriptor.
struct flock lock_for(const BuildSlot& slot, short kind) {
  constexpr int hexadecimal = 16;
  return {kind, SEEK_SET, std::stoll(digest(slot.folder.filename().native()).substr(0, 12), nullptr, hexadecimal), 1,
          0};
}

int file_of_uses(const BuildSlot& slot) {
  static std::map<Path, Descriptor> files;
  Descriptor& file = files[slot.folder.parent_path()];
  if (!file) file = Descriptor::open(slot.folder.parent_path() / "uses.lock", O_RDWR | O_CREAT);
  return file.get();
}

}  // namespace

BuildSlot BuildSlot::numbered(const BuildCache& cache, const std::string& key, int number) {
  return {cache.folder() / (digest(key + std::to_string(number)).substr(0, key.size() - 1) + mark_of_numbered)};
}

BuildSlot BuildSlot::latest(const BuildCache& cache, const std::string& key) {
  const std::string name = read_if_possible(cache.folder() / (key + ".latest"));
  return {cache.folder() / (name.empty() ? key : name)};
}

void BuildSlot::note_as_latest(const std::string& key) const {
  write_file(folder.parent_path() / (key + ".latest"), folder.filename().native());
}

std::optional<BuildSlot> BuildSlot::of_last_head(const BuildCache& cache, const std::string& line) {
  const std::string name = read_if_possible(cache.folder() / (line + ".head"));
  return name.empty() ? std::nullopt : std::optional(BuildSlot{cache.folder() / name});
}

void BuildSlot::note_as_last_head(const std::string& line) const {
  write_file(folder.parent_path() / (line + ".head"), folder.filename().native());
}

std::set<std::string> BuildSlot::files_made() const {
  const std::string records = read_if_possible(made());
  std::set<std::string> names;
  for (const std::string_view name : split(records, '\0')) names.emplace(name);
  return names;
}

bool BuildSlot::is_numbered() const { return folder.native().ends_with(mark_of_numbered); }

Descriptor BuildSlot::try_to_lock() const {
  Descriptor file = Descriptor::open(folder.string() + ".lock", O_RDWR | O_CREAT);
  return take_lock(file, LOCK_EX) ? std::move(file) : Descriptor();
}

bool BuildSlot::was_ever_used() const { return path_exists(folder.string() + ".lock"); }

void BuildSlot::note_use() const {
  struct flock lock = lock_for(*this, F_RDLCK);
  fcntl(file_of_uses(*this), F_SETLK, &lock);
}

bool BuildSlot::is_used_by_another() const {
  struct flock lock = lock_for(*this, F_WRLCK);
  return fcntl(file_of_uses(*this), F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool BuildSlot::is_finished() const { return path_exists(folder / BuildCache::finished_name) && is_folder(source()); }

bool BuildSlot::is_incremental() const { return path_exists(folder / incremental_name); }

void BuildSlot::begin_in_place() const {
  make_folders(folder);
  for (const std::string& mark : {std::string(BuildCache::finished_name), failed_name}) remove_tree(folder / mark);
  if (!is_incremental()) write_file(folder / incremental_name, "", true);
}

void BuildSlot::note_as_failed() const {
  write_file(folder / stamps_name, files_to_text(stamps_in(*this)));
  write_file(folder / failed_name, "");
}

bool BuildSlot::can_go_on() const { return knows_its_files() && (is_finished() || path_exists(folder / failed_name)); }

BuildSlot::Past BuildSlot::past() const {
  if (is_numbered() || !is_finished() || !path_exists(made())) return {};
  return {digest_of_data(*this), path_exists(folder / departure_name)};
}

void BuildSlot::finish(bool replaced_leftovers, const Past& past) const {
  const std::string of_data = digest_of_data(*this);
  write_file(data(), of_data);
  write_file(folder / stamps_name, files_to_text(stamps_in(*this)));
  std::string contents = replaced_leftovers ? "without leftovers" : "";
  for (const Path& file : programs_in(folder))
    contents += is_below(file.native(), cache().native()) ? "" : declared_digest(file);
  // The runs of an older release do not know which of its data they read, so they stand only while all is the same.
  if (past.has_departed || (!past.data.empty() && past.data != of_data)) {
    write_file(folder / departure_name, "");
    contents += departure_name;
  }
  // After a power cut, the mark must not be there without the files that it vouches for.
  // A build in place is as safe as one by hand, and must be as quick.
  if (!is_incremental()) syncfs(Descriptor::open(folder, O_RDONLY).get());
  write_file(folder / BuildCache::finished_name, digest(contents));
}

std::string BuildSlot::identity() const {
  return (is_numbered() ? "" : folder.filename().string()) + read_if_possible(folder / BuildCache::finished_name);
}

void BuildSlot::clear() const {
  remove_tree(folder / BuildCache::finished_name);
  remove_tree(folder);
}

bool BuildSlot::knows_its_files() const { return path_exists(folder / stamps_name) && path_exists(installed()); }

BuildSlot::Wear BuildSlot::wear() const {
  if (!knows_its_files()) return {};
  WatchedFiles then = files_listed_in(folder / stamps_name);
  Wear wear;
  for (const auto& [name, stamp] : stamps_in(*this)) {
    const auto known = then.find(name);
    if (known == then.end()) {
      wear.added.push_back(folder / name);
    } else if (known->second == stamp) {
      then.erase(known);
    }
  }
  for (const auto& [name, stamp] : then) wear.changed.push_back(name.substr(name.find('/') + 1));
  return wear;
}

WatchedFiles files_listed_in(const Path& list) {
  return path_exists(list) ? files_from_text(read_file(list, size_t{1} << 30U)) : WatchedFiles{};
}

std::vector<Path> programs_in(const Path& folder) {
  std::vector<Path> programs;
  for_each_below(folder, [&](const fs::directory_entry& entry) {
    if (is_program_or_library(entry)) programs.push_back(entry);
    return entry.path().filename() != ".git" && entry.path().filename() != "CMakeFiles";
  });
  std::ranges::sort(programs);
  return programs;
}

bool is_compiled(const Path& file) {
  if (fs::is_symlink(file) || !file_stamp(file) || access(file.c_str(), R_OK) != 0) return false;
  const std::string start = Descriptor::open(file, O_RDONLY).read(8, file.native());
  return start.starts_with("\177ELF") || start.starts_with("!<arch>") || start.starts_with("\xCA\xFE\xBA\xBE");
}

}  // namespace furlong
