#include "builds/own_folders.hpp"

#include "process/digests.hpp"
#include "provenance/images.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

namespace fs = std::filesystem;

const std::string cache_variable = "XDG_CACHE_HOME";
const std::string target_variable = "CARGO_TARGET_DIR";

Path home_folder() { return environment().get("HOME", "/"); }

/// Cargo reads a configuration in its home, and in every folder above the project.
bool has_shared_target(const BuildSlot& slot) {
  if (environment().has(target_variable)) return environment().get(target_variable).starts_with('/');
  if (environment().get("CARGO_BUILD_TARGET_DIR").starts_with('/')) return true;
  std::vector<Path> folders{environment().get("CARGO_HOME", (home_folder() / ".cargo").native())};
  for (Path above = slot.folder.parent_path(); above.has_relative_path(); above = above.parent_path())
    folders.push_back(above / ".cargo");
  return std::ranges::any_of(folders, [](const Path& folder) {
    return has_text(read_if_possible(folder / "config.toml") + read_if_possible(folder / "config"), "target-dir");
  });
}

/// Whether it holds downloads, or knows its entries by their content. To fill such a cache again could take hours.
bool is_worth_sharing(const Path& cache) {
  constexpr int entries_of_a_package_cache = 2000;
  if (is_safe_to_share(cache.filename().native())) return true;
  const auto is_download = [](const Path& file) {
    return file_stamp(file).value_or(FileStamp{}).size > large_file && !is_compiled(file);
  };
  std::error_code error;
  int entries = 0;
  for (fs::recursive_directory_iterator entry(cache, error), end; !error && entry != end; entry.increment(error)) {
    if (++entries > entries_of_a_package_cache || is_download(*entry)) return true;
  }
  return is_download(cache);
}

std::vector<Path> shared_caches() {
  const std::string given = environment().get(cache_variable);
  std::vector<Path> caches;
  std::error_code error;
  for (const Path& entry :
       fs::directory_iterator(given.starts_with('/') ? Path(given) : home_folder() / ".cache", error)) {
    if (entry.filename() != "furlong" && is_worth_sharing(entry)) caches.push_back(entry);
  }
  return caches;
}

}  // namespace

void give_own_folders(Command& command, const BuildSlot& slot) {
  if (command.is_wrapped()) return;
  static const bool parts_target = has_shared_target(slot);
  if (!command.sets(cache_variable)) command.own_folders.set(cache_variable, slot.cache());
  if (parts_target && !command.sets(target_variable))
    command.own_folders.set(target_variable, slot.source() / "target");
}

void fill_own_cache(const BuildSlot& slot) {
  static const std::vector<Path> shared = shared_caches();
  make_folders(slot.cache());
  std::error_code is_there_already;
  for (const Path& cache : shared) fs::create_symlink(cache, slot.cache() / cache.filename(), is_there_already);
}

}  // namespace furlong
