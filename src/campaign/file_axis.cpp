// The `files` source: globs, sharded sets, and names that do not change when files are added.

#include <set>

#include "base/unicode.hpp"
#include "campaign/axis.hpp"
#include "extract/log/name_pattern.hpp"

namespace furlong {
namespace {

/// Every shard of the set that the file belongs to, or just the file.
std::vector<Path> shards_of(const Path& file) {
  const std::string name = file.filename();
  if (without_shard(name) == name) return {file};
  const size_t middle = name.rfind("-of-");
  const int count = std::stoi(name.substr(middle + 4, 5));
  std::vector<Path> shards;
  for (int i = 1; i <= count; ++i) {
    shards.push_back(file.parent_path() / fmt::format("{}{:05}{}", name.substr(0, middle - 5), i, name.substr(middle)));
  }
  return contains(shards, file) ? shards : std::vector{file};
}

/// A file's possible names, from the shortest to the one that no other file can have.
Strings possible_names(const Path& file) {
  const Path plain = without_shard(file.filename());
  Strings names{plain.stem()};
  Path folders;
  for (Path above = file.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    folders = folders.empty() ? above.filename() : above.filename() / folders;
    names.push_back(folders / plain.stem());
  }
  // A file without an extension has this name already, and would be counted as its own rival.
  add_once(names, file.filename().string());
  names.push_back(file);
  for (std::string& name : names) name = valid_utf8(name);
  return names;
}

void give_names(std::vector<AxisValue>& values, std::map<std::string, std::string>& stored) {
  std::set<std::string> taken;
  for (const auto& [path, name] : stored) taken.insert(name);
  std::vector<std::pair<AxisValue*, Strings>> nameless;
  std::map<std::string, int> wanted;
  for (AxisValue& value : values) {
    if (const auto known = stored.find(value.portable_path); known != stored.end()) {
      value.name = known->second;
      continue;
    }
    nameless.emplace_back(&value, possible_names(value.files.front()));
    for (const std::string& name : nameless.back().second) ++wanted[name];
  }
  for (auto& [value, names] : nameless) {
    const auto free = std::ranges::find_if(
        names, [&](const std::string& name) { return wanted[name] == 1 && !taken.contains(name); });
    value->name = free != names.end() ? *free : names.back();
    stored[value->portable_path] = value->name;
  }
}

}  // namespace

std::vector<AxisValue> file_values(const Node& node, AxisContext& context) {
  const Strings skipped = node.find("skip") != nullptr ? node.at("skip").texts() : Strings{};
  std::vector<AxisValue> values;
  std::set<Path> seen;
  Strings globs;
  for (const Node* given : node.at("files").elements()) {
    std::string glob = source_text(*given, context);
    if (glob.starts_with("~/")) glob.replace(0, 1, environment().get("HOME", "~"));
    globs.push_back(glob);
    for (const Path& file : find_files(context.folder, glob)) {
      const std::string relative = file.lexically_relative(context.folder);
      if (any_glob_match(skipped, file.filename()) || any_glob_match(skipped, relative) ||
          any_glob_match(skipped, possible_names(file).front())) {
        continue;
      }
      const std::vector<Path> shards = shards_of(file);
      const Path& first = shards.front();
      const bool is_new = seen.insert(first).second;
      if (!is_new) continue;
      for (const Path& shard : shards) {
        if (!file_stamp(shard)) {
          fail(given->place, "the shard {} is missing; fetch it, or leave the set out with 'skip'", short_path(shard));
        }
      }
      const bool stays_put = glob.starts_with('/') && relative.starts_with("..");
      values.push_back({"", first, {}, shards, stays_put ? first : first.lexically_relative(context.folder)});
    }
  }
  if (values.empty()) {
    fail(node.at("files").place, "no file matches '{}'{}; relative paths start at {}", join(globs, "' or '"),
         skipped.empty() ? "" : " and is not skipped", context.folder.string());
  }
  give_names(values, context.file_names[node.name]);
  return values;
}

}  // namespace furlong
