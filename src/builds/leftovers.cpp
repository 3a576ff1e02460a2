#include "builds/leftovers.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <array>
#include <thread>

#include "builds/slot.hpp"
#include "revisions/checkout.hpp"

namespace furlong {
namespace {

/// The year 2000, since archives such as zip cannot hold dates before 1980.
constexpr time_t long_ago = 946'684'800;
constexpr time_t aged_span = 100'000'000;

std::string start_of(const Path& file, size_t bytes) {
  if (std::filesystem::is_symlink(file) || !file_stamp(file)) return {};
  return Descriptor::open(file, O_RDONLY).read(bytes, file.native());
}

bool is_runnable(const Path& file) { return is_compiled(file) || access(file.c_str(), X_OK) == 0; }

void set_date(const Path& file, time_t date) {
  const std::array<timespec, 2> times{{{date, 0}, {date, 0}}};
  if (utimensat(AT_FDCWD, file.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) != 0) {
    fail("cannot set the date of {}; name another folder for checkouts in FURLONG_CACHE", file.string());
  }
}

bool is_aged(const Path& file) {
  struct stat about{};
  return lstat(file.c_str(), &about) == 0 && about.st_mtime < long_ago + aged_span;
}

}  // namespace

bool is_bookkeeping(const Path& name, const Path& checkout) {
  if (contains(name, "CMakeFiles") || contains(name, "__pycache__") || name.filename() == "CMakeCache.txt") return true;
  for (Path folder = name.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (path_exists(checkout / folder / "CACHEDIR.TAG")) return true;
  }
  static const Strings generated{"Makefile", "build.ninja", ".ninja_*", "cmake_install.cmake"};
  return any_glob_match(generated, name.filename()) && is_folder(checkout / name.parent_path() / "CMakeFiles");
}

CheckoutFiles files_of_checkout(const Path& checkout) {
  namespace fs = std::filesystem;
  CheckoutFiles names;
  for (fs::recursive_directory_iterator entry(checkout, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    if (entry->path().filename() == ".git") {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink() || !entry->is_directory()) {
      names.insert(entry->path().native().substr(checkout.native().size() + 1));
    }
  }
  return names;
}

void date_as_edited(const Path& checkout, const Strings& names) {
  if (names.empty()) return;
  std::this_thread::sleep_for(
      std::chrono::milliseconds(30));  // files are dated by a clock that ticks every 10 ms at worst
  const auto date = std::filesystem::file_time_type::clock::now() - std::chrono::milliseconds(15);
  for (const std::string& name : names) {
    const Path file = checkout / name;
    if (std::filesystem::is_symlink(file) || !file_stamp(file) || is_aged(file)) continue;
    std::filesystem::last_write_time(file, date);
  }
}

Leftovers::Leftovers(Path checkout, Strings uncommitted, Evidence evidence, bool is_built)
    : checkout_(std::move(checkout)), uncommitted_(std::move(uncommitted)), evidence_(std::move(evidence)) {
  std::vector<std::pair<int64_t, std::string>> kept;
  for (const std::string& name : uncommitted_) {
    const Path file = checkout_ / name;
    if (!file_stamp(file) && !std::filesystem::is_symlink(file)) continue;
    const bool is_kept_by_tool = is_bookkeeping(name, checkout_);
    const bool is_copy = !is_kept_by_tool && evidence_.made_there.contains(name) && !is_runnable(file) &&
                         file_stamp(file) && have_same_bytes(file, evidence_.other_checkout / name);
    const bool is_known_product = is_kept_by_tool || (!is_copy && is_product(name));
    if (!is_known_product && (is_copy || (is_built && is_compiled(file)))) {
      restorable_.push_back(name);
      make_folders((aside() / name).parent_path());
      std::filesystem::copy_file(file, aside() / name);
    }
    if (is_known_product || contains(restorable_, name)) {
      removed_.push_back(name);
    } else {
      kept.emplace_back(file_stamp(evidence_.work_tree / name).value_or(FileStamp{}).modified_ns, name);
    }
  }
  for (const std::string& name : removed_) std::filesystem::remove(checkout_ / name);
  // A folder can be a target too, or what a script tests for before it configures.
  for (const std::string& name : removed_) remove_empty_folders_above(checkout_, name);

  // They keep their order, as one may be made from another.
  std::ranges::sort(kept);
  time_t date = long_ago;
  for (const auto& [modified, name] : kept) set_date(checkout_ / name, ++date);
  for (const std::string& name : files_of_checkout(checkout_)) {
    if (is_compiled(checkout_ / name)) set_date(checkout_ / name, long_ago);
  }
}

/// Other text stays, since it may be the user's own version of a file that the build only makes a default for.
bool Leftovers::is_product(const std::string& name) const {
  if (!evidence_.made_there.contains(name)) return false;
  const Path file = checkout_ / name;
  if (std::filesystem::is_symlink(file) || is_runnable(file)) return true;
  const std::string start = start_of(file, size_t{1} << 20U);
  return contains(start, '\0') || has_text(start, evidence_.work_tree.native());
}

Strings Leftovers::restore_missing() {
  Strings restored;
  for (const std::string& name : std::exchange(restorable_, {})) {
    const Path file = checkout_ / name;
    if (path_exists(file)) continue;
    make_folders(file.parent_path());
    std::filesystem::rename(aside() / name, file);
    set_date(file, long_ago);
    restored.push_back(name);
  }
  remove_tree(aside());
  return restored;
}

bool Leftovers::were_replaced() const {
  return !std::ranges::all_of(uncommitted_, [&](const std::string& name) { return is_aged(checkout_ / name); });
}

Strings Leftovers::stand_ins(const Strings& restored) const {
  return filtered(uncommitted_, [&](const std::string& name) {
    const Path file = checkout_ / name;
    return is_aged(file) && (is_compiled(file) || (evidence_.made_there.contains(name) && !contains(restored, name)));
  });
}

Strings Leftovers::programs() const {
  return filtered(uncommitted_,
                  [&](const std::string& name) { return is_aged(checkout_ / name) && is_runnable(checkout_ / name); });
}

}  // namespace furlong
