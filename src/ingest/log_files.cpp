#include "base/unicode.hpp"
#include "extract/log/name_pattern.hpp"
#include "ingest/import.hpp"
#include "model/layout.hpp"

namespace furlong {
namespace {

void list_below(const Path& folder, const Path& results, std::vector<LogFile>& files) {
  const Strings names = list_files(folder);
  Strings skipped{results.lexically_relative(folder).string() + '/'};
  for (const std::string& name : names) {
    if (name.ends_with('/' + layout::database_name))
      skipped.push_back(name.substr(0, name.size() - layout::database_name.size()));
  }
  for (const std::string& name : names) {
    const bool hidden = name.starts_with('.') || has_text(name, "/.");
    const bool in_results =
        std::ranges::any_of(skipped, [&](const std::string& start) { return name.starts_with(start); });
    if (!hidden && !in_results) files.push_back({folder / name, name});
  }
}

}  // namespace

std::vector<LogFile> find_logs(const ImportRequest& request, Strings& unmatched) {
  std::vector<LogFile> files;
  for (const Path& given : request.paths) {
    const Path path = absolute_path(given);
    if (is_folder(path)) {
      list_below(path, absolute_path(request.results), files);
    } else if (file_stamp(path)) {
      files.push_back({path, path.filename()});
    } else {
      fail("cannot import {}: {}", given.string(),
           path_exists(path) ? "it is not a plain file; save it to one first" : "there is no such file or folder");
    }
  }
  std::optional<NamePattern> pattern;
  if (!request.name_pattern.empty()) pattern.emplace(request.name_pattern, Place::named("--name"));
  std::vector<LogFile> matched;
  std::unordered_map<std::string, Path> identities;
  std::unordered_set<std::string> seen;
  for (LogFile& file : files) {
    const std::optional<Keys> keys = pattern ? pattern->match(file.path) : Keys{{"file", valid_utf8(file.relative)}};
    if (!keys) {
      unmatched.push_back(file.relative);
      continue;
    }
    for (const auto& [name, value] : request.keys) {
      if (keys->get(name, value) == value) continue;
      fail("--set {0}={1} would overwrite the key {0}={2} of {3}, and pool unlike logs; give it another name", name,
           value, keys->get(name), short_path(file.path));
    }
    file.keys = keys->with(request.keys);
    if (request.paths.size() > 1 && !seen.insert(file.keys.identity() + file.path.native()).second) continue;
    if (file.keys.has(metric_key)) fail("the key 'metric' is built in; choose another name");
    const auto [other, is_new] = identities.try_emplace(file.keys.identity() + file.relative, file.path);
    if (!is_new && other->second != file.path) {
      fail(
          "{} and {} would be the same run; import the folder above them, or tell them apart with --name "
          "'{{side}}/...' or --set",
          short_path(other->second), short_path(file.path));
    }
    if (is_new) matched.push_back(std::move(file));
  }
  return matched;
}

int64_t modified_ms(const Path& file) { return file_stamp(file).value_or(FileStamp{}).modified_ns / 1'000'000; }

bool is_older(const Run& run, int64_t date_ms, bool is_stated) {
  return (is_stated ? run.started_ms : modified_ms(run.imported_path())) < date_ms;
}

}  // namespace furlong
