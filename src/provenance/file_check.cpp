#include "provenance/file_check.hpp"

#include <sys/stat.h>
#include <sys/utsname.h>

#include "provenance/code_files.hpp"

namespace furlong {
namespace {

std::string this_host() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace

Strings FileCheck::changed(const Observation& observation, const std::string& run_host, const Command* wrapped) {
  if (!observation.files) return {};
  if (observation.method == Observation::Method::behind_wrapper) {
    return wrapped != nullptr ? changed_behind(*observation.files, *wrapped) : Strings{};
  }
  static const std::string host = this_host();
  const auto [answer, is_new] = answers_.try_emplace({observation.files, run_host == host});
  if (is_new) answer->second = changed_here(*observation.files, run_host == host);
  return answer->second;
}

std::shared_ptr<const WatchedFiles> FileCheck::as_they_are(const Run& run, const Command& command) {
  const Strings names = changed(run.observation, run.host, command.wrapper.empty() ? nullptr : &command);
  if (names.empty()) return run.observation.files;
  const bool is_behind = run.observation.method == Observation::Method::behind_wrapper;
  WatchedFiles files = *run.observation.files;
  for (const std::string& name : names) {
    files[name].digest = is_behind ? digests_behind(*run.observation.files, command).at(name) : digests_.at(name);
  }
  return std::make_shared<const WatchedFiles>(std::move(files));
}

/// Whether another machine that made runs sees the same file, as far as can be told.
bool FileCheck::is_shared(const Path& file) const {
  struct stat of_file{};
  struct stat of_results{};
  if (project_.holds(file)) return true;
  return stat(file.c_str(), &of_file) == 0 && stat(results_.c_str(), &of_results) == 0 &&
         of_file.st_dev == of_results.st_dev;
}

void FileCheck::compare_variables(const WatchedFiles& files) {
  const WatchedFiles now = watched_variables();
  for (const auto& [name, file] : files) {
    if (file.kind == WatchedFile::Kind::variable && !now.contains(name)) doubts_.variables.insert(name);
  }
  for (const auto& [name, variable] : now) {
    const auto then = files.find(name);
    if (then == files.end() || then->second != variable) doubts_.variables.insert(name);
  }
}

Strings FileCheck::changed_here(const WatchedFiles& files, bool same_host) {
  using Kind = WatchedFile::Kind;
  if (same_host) compare_variables(files);
  Strings changed;
  for (const auto& [name, watched] : files) {
    if (watched.kind != Kind::code && watched.kind != Kind::data) continue;
    const Path file = absolute_path(project_.campaign / name);
    const bool of_system = project_.belongs_to_system(file);
    if (!same_host && (of_system || !is_shared(file))) continue;  // the one here says nothing of the one there
    const auto [now, is_new] = digests_.try_emplace(name);
    if (is_new) now->second = watched_digest(file, of_system);
    if (now->second == watched.digest) continue;
    if (of_system) {
      doubts_.system_files.insert(name);
    } else if (watched.kind == Kind::code) {
      changed.push_back(name);
    } else if (path_exists(file)) {
      doubts_.data.insert(name);
    }
  }
  return changed;
}

const std::map<std::string, std::string>& FileCheck::digests_behind(const WatchedFiles& files, const Command& command) {
  const Strings words = listed(std::views::keys(files));
  Strings question = command.wrapper_words();
  question.push_back(command.folder());
  append(question, words);
  const auto [now, is_new] = behind_wrappers_.try_emplace(question);
  if (is_new) now->second = Inside(command).digests_of(words);
  return now->second;
}

Strings FileCheck::changed_behind(const WatchedFiles& files, const Command& command) {
  const std::map<std::string, std::string>& now = digests_behind(files, command);
  Strings changed;
  for (const auto& [word, file] : files) {
    // A file that is gone may be a model that made room for the next.
    const auto found = now.find(word);
    if (found != now.end() && found->second != file.digest) changed.push_back(word);
  }
  return changed;
}

}  // namespace furlong
