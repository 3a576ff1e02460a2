#include "revisions/checkout.hpp"

namespace furlong {
namespace {

/// Where a pointer's object lies below a storage folder. Empty for any other file.
Path object_of_pointer(const Path& file) {
  constexpr int64_t largest_pointer = 1024;
  constexpr size_t digits = 64;
  const std::optional<FileStamp> stamp = file_stamp(file);
  if (!stamp || stamp->size > largest_pointer || std::filesystem::is_symlink(file)) return {};
  const std::string text = read_file(file);
  const std::string label = "\noid sha256:";
  const size_t at = text.find(label);
  if (!text.starts_with("version https://git-lfs.github.com/spec/") || at == std::string::npos) return {};
  const std::string id = text.substr(at + label.size(), digits);
  if (id.size() != digits || !std::ranges::all_of(id, is_word)) return {};
  return Path("objects") / id.substr(0, 2) / id.substr(2, 2) / id;
}

Path storage_of_user(const Git& git) {
  const ToolAnswer chosen = run_tool({{"git", "--git-dir", git.own_folder(), "config", "lfs.storage"}});
  return git.common_folder() / (chosen ? chosen.line() : "lfs");
}

}  // namespace

Strings fill_in_large_files(const Git& user, const Git& checkout) {
  const Strings names = checkout.list({"ls-files", "-z", "--", ":(attr:filter=lfs)"});
  if (names.empty()) return {};
  const std::vector<Path> storages{user.own_large_files(), storage_of_user(user)};
  const auto has_content = [&](const std::string& name) {
    return file_stamp(user.work_tree() / name) && object_of_pointer(user.work_tree() / name).empty();
  };
  std::string copied;
  std::string for_filters;
  for (const std::string& name : names) {
    const Path file = checkout.work_tree() / name;
    const Path object = object_of_pointer(file);
    if (object.empty()) continue;
    const auto storage = std::ranges::find_if(storages, [&](const Path& each) { return path_exists(each / object); });
    const std::filesystem::perms mode = std::filesystem::status(file).permissions();
    std::filesystem::remove(file);
    if (storage == storages.end() || !has_content(name)) {
      for_filters += name + '\0';
      continue;
    }
    std::filesystem::copy_file(*storage / object, file);
    std::filesystem::permissions(file, mode);
    copied += name + '\0';
  }
  // Or `git describe --dirty` would take them for edits.
  if (!copied.empty()) checkout.run({"update-index", "-z", "--stdin"}, copied);
  if (!for_filters.empty()) checkout.run({"checkout-index", "--index", "-z", "--stdin"}, for_filters);

  return filtered(names, [&](const std::string& name) {
    return has_content(name) && !object_of_pointer(checkout.work_tree() / name).empty();
  });
}

}  // namespace furlong
