#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <array>
#include <climits>
#include <ctime>
#include <string_view>

#include "ledger.hpp"

namespace furlong::launcher {
namespace {

using namespace protocol;

constexpr size_t most_paths = 2'000'000;

int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

/// These are not even looked at, since many of them mean something else to each process.
bool is_of_the_kernel(std::string_view path) {
  return path.starts_with("/proc/") || path.starts_with("/sys/") ||
         (path.starts_with("/dev/") && !path.starts_with("/dev/shm/"));
}

/// Where the path leads through all its links, or nothing if it leads nowhere.
std::string find(const std::string& path, PathRecord& record) {
  const int file = open(path.c_str(), O_PATH | O_CLOEXEC);
  if (file < 0) return {};
  struct stat about{};
  fstat(file, &about);
  std::string place = link_target("/proc/self/fd/" + std::to_string(file));
  close(file);
  record.found = S_ISDIR(about.st_mode) ? Found::folder : Found::other;
  if (S_ISREG(about.st_mode)) record.found = Found::file;
  record.inode = about.st_ino;
  record.size = about.st_size;
  record.modified_ns = nanoseconds(about.st_mtim);
  record.changed_ns = nanoseconds(about.st_ctim);
  return place;
}

/// With the links of its folder followed, but not its own.
std::string in_real_folder(const std::string& path) {
  const size_t slash = path.rfind('/');
  if (slash == 0) return path;
  PathRecord ignored;
  const std::string folder = find(path.substr(0, slash), ignored);
  return folder.empty() ? path : folder + path.substr(slash);
}

/// Without `.`, `..` and needless slashes. Only the disk can tell where `..` leads.
std::string tidy(const std::string& path) {
  std::string whole;
  for (size_t start = 0; start < path.size();) {
    const size_t end = std::min(path.find('/', start), path.size());
    const std::string_view part(path.data() + start, end - start);
    if (!part.empty() && part != ".") whole.append("/").append(part);
    if (PathRecord ignored; part == "..") {
      if (const std::string real = find(whole, ignored); !real.empty()) whole = real == "/" ? "" : real;
    }
    start = end + 1;
  }
  return whole.empty() ? "/" : whole;
}

std::string entries_of(const std::string& path) {
  std::string names;
  DIR* folder = opendir(path.c_str());
  if (folder == nullptr) return names;
  while (const dirent* entry = readdir(folder)) {
    if (entry->d_name[0] != '.') names.append(entry->d_name) += '/';
  }
  closedir(folder);
  return names;
}

void add_record(std::string& records, const PathRecord& record, const std::string& name, const std::string& place,
                const std::string& entries) {
  records.append(reinterpret_cast<const char*>(&record), sizeof record);
  for (const std::string* text : {&name, &place, &entries}) records.append(*text) += '\0';
}

}  // namespace

std::string link_target(const std::string& path) {
  std::array<char, PATH_MAX> target;  // NOLINT: clearing it would take as long as the call
  const ssize_t size = readlink(path.c_str(), target.data(), target.size());
  return {target.data(), size < 0 ? 0 : static_cast<size_t>(size)};
}

void Ledger::begin() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);  // the clock that dates files
  began_ns_ = nanoseconds(now);
}

bool Ledger::is_full() const { return looks_.size() + writes_.size() >= most_paths; }

void Ledger::look(const std::string& path, uint16_t how) {
  const std::string name = tidy(path);
  if (is_of_the_kernel(name) || is_full()) return;
  Entry& entry = looks_[name];
  PathRecord& record = entry.record;
  if (record.found == Found::nothing) {
    const bool was_missing = record.uses != 0;
    entry.place = find(name, record);
    if (record.found == Found::nothing) entry.place = in_real_folder(name);
    if (record.found != Found::nothing && (was_missing || record.changed_ns >= began_ns_)) record.uses |= use::fresh;
  }
  constexpr uint16_t listings = use::listed | use::searched;
  if ((how & listings) != 0 && (record.uses & listings) == 0) entry.entries = entries_of(name);
  record.uses |= how;
  if (how == use::read) ++record.opens;
}

void Ledger::write(const std::string& path, uint16_t how) {
  const std::string name = tidy(path);
  if (is_of_the_kernel(name) || is_full()) return;
  PathRecord before;
  std::string place = find(name, before);
  if (how == use::made_folder && before.found != Found::nothing) how = use::wanted_folder;
  if (how == use::replaced || place.empty()) place = in_real_folder(name);
  const auto [at, is_new] = writes_.try_emplace(place, Entry{before});
  PathRecord& record = at->second.record;
  record.uses |= how;
  ++record.opens;
  const auto seen = looks_.find(name);
  if (seen == looks_.end() || how == use::wanted_folder) return;
  const Entry& look = seen->second;
  if (is_new) record.uses |= look.record.uses & (use::looked_at | use::read);
  if (how != use::replaced) return;
  // The name may lead elsewhere from now on.
  if (look.place != place) add_record(of_former_links_, look.record, name, look.place, look.entries);
  looks_.erase(seen);
}

std::string Ledger::records() const {
  std::string records;
  for (const auto& [place, entry] : writes_) add_record(records, entry.record, place, place, {});
  for (const auto& [name, entry] : looks_) add_record(records, entry.record, name, entry.place, entry.entries);
  return records + of_former_links_;
}

}  // namespace furlong::launcher
