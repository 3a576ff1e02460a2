#include "provenance/file_check.hpp"

#include <sys/stat.h>
#include <sys/utsname.h>

#include "process/digests.hpp"
#include "process/wrapper.hpp"
#include "provenance/images.hpp"
#include "provenance/listing.hpp"
#include "provenance/older_inputs.hpp"
#include "provenance/used_files.hpp"
#include "provenance/variables.hpp"

namespace furlong {
namespace {

using Method = Observation::Method;

std::optional<dev_t> device_of(const std::string& path) {
  struct stat about{};
  return stat(path.c_str(), &about) == 0 ? std::optional(about.st_dev) : std::nullopt;
}

}  // namespace

bool is_this_host(const std::string& host) {
  static const std::string own = [] {
    utsname system{};
    uname(&system);
    return std::string(system.nodename);
  }();
  return host.empty() || host == own;
}

const std::string& FileCheck::content(const std::string& path) {
  const auto known = contents_.find(path);
  return known != contents_.end() ? known->second : contents_.emplace(path, content_digest(path)).first->second;
}

/// Whether another machine that made runs sees the same file, as far as can be told.
bool FileCheck::is_shared(const std::string& name) const {
  if (!name.starts_with('/')) return true;
  return !is_system_path(name) && device_of(name) &&
         device_of(name) == device_of(names_.path_of(PathNames::of_results));
}

std::optional<WatchedFile> FileCheck::changed_file(const std::string& path, const WatchedFile& then,
                                                   const PathNames& names) {
  using enum WatchedFile::Kind;
  WatchedFile now = then;
  if (then.has_content()) {
    now.digest = content(path);
    if (now.digest == then.digest || (now.digest.empty() && (then.kind == given || then.kind == declared)))
      return std::nullopt;
    if (!now.digest.empty()) return now;
  }
  if (!path_exists(path)) {
    now = {absent};
  } else if (is_folder(path)) {
    now = {folder, names.name_of(real_path(path))};
  } else if (then.kind == dated) {
    now.digest = declared_digest(path);
  } else if (file_stamp(path)) {
    now = {file, content(path)};
  }
  return now == then ? std::nullopt : std::optional(now);
}

void FileCheck::compare_entry(const Question& question, const std::string& name, const WatchedFile& then,
                              Findings& findings) {
  using enum WatchedFile::Kind;
  const Command* command = question.command;
  const auto note = [&](const std::string& digest) {
    if (digest != then.digest) findings.changes[name] = {then.kind, digest};
  };
  const bool was_made_once = then.kind == product && !then.digest.empty();
  if ((then.is_written() && !was_made_once) || then.kind == variable || then.kind == older_variable) return;
  // Format 2 has nothing but words in a run behind a wrapper.
  if (then.kind == behind || (then.kind == older_code && question.method == Method::behind_wrapper))
    return findings.words.push_back(name);
  if (then.kind == program) {
    if (command == nullptr) return;
    const std::string place = place_on_path(name.substr(0, name.size() - path_suffix.size()), *command, question.names);
    if (question.same_host || (!place.empty() && is_shared(place))) note(place);
    return;
  }
  if (then.kind == image) {
    if (command == nullptr) return;
    const std::string whole = with_path(name, [&](const std::string& path) { return question.names.path_of(path); });
    if (!question.same_host && !is_on_disk(name)) return;  // each machine has its own store
    if (!images_.contains(whole)) images_[whole] = image_identity(whole);
    if (!images_[whole].empty()) note(images_[whole]);  // one that is gone made room for the next
    return;
  }
  const std::string path = question.names.path_of(name);
  if (path.empty() || (!question.same_host && !is_shared(name))) return;  // the one here says nothing of the one there
  if (then.kind == listing) {
    Listing listed = Listing::from_text(then.digest);
    const Listing::Difference difference = listed.update(path);
    if (difference.matters) note(listed.text());
    if (!difference.matters && !difference.clues.empty())
      findings.doubts.push_back({name, {listing, listed.text()}, difference.clues});
    return;
  }
  const auto writer = written_.find(name);
  if (was_made_once) {  // the hook would make it again if it were gone, but would leave the user's edit
    const bool is_remade = writer != written_.end() && (writer->second.kind == state || writer->second.digest.empty());
    if (!is_remade && !content(path).empty()) note(content(path));
    return;
  }
  const bool is_older = then.kind == older_code || then.kind == older_data;
  const std::optional<WatchedFile> now =
      is_older ? changed_older_file(path, then) : changed_file(path, then, question.names);
  if (!now) return;
  const bool is_own = writer != written_.end() &&
                      (writer->second.kind == state || contains(std::array{absent, named, older_data}, then.kind));
  if (!is_own) findings.changes[name] = *now;
}

void FileCheck::compare_variables(const Question& question, Findings& findings) {
  using enum WatchedFile::Kind;
  const auto salt = question.files.find(salt_name);
  const bool is_older = salt == question.files.end();
  if (is_older && (!question.same_host || question.method == Method::behind_wrapper)) return;
  const auto [now, is_new] = variables_.try_emplace(is_older ? "" : salt->second.digest);
  if (is_new) now->second = is_older ? older_variables() : hashed_variables(now->first, names_);
  const WatchedFile::Kind kind = is_older ? older_variable : variable;
  Keys then;
  for (const auto& [name, entry] : question.files) {
    if (entry.kind == kind && !entry.digest.empty()) then.set(name, entry.digest);
  }
  // Only a trace shows all the code that could read one. But of the wrappers, only apptainer passes them on.
  const bool is_all_known = !is_older && question.method != Method::named &&
                            (question.command->wrappers.size() != 1 || question.command->wrapper() != "apptainer");
  for (const std::string& name : then.names_unlike(now->second)) {
    Doubt& doubt = findings.doubts.emplace_back(Doubt{name, {kind, now->second.get(name)}, {}});
    if (is_all_known) doubt.clues.push_back({Clue::Kind::variable, prefix_of_variable(name.substr(1))});
  }
}

void FileCheck::search_inputs(const Question& question, std::vector<Doubt>& doubts) {
  std::vector<Clue> missing;
  for (const Clue& clue : doubts | std::views::transform(&Doubt::clues) | std::views::join) add_once(missing, clue);
  for (const auto& [name, entry] : question.files) {
    if (missing.empty()) break;
    if (entry.has_content() || entry.is_written())
      mentions_.strike_found(question.names.path_of(name), !name.starts_with('/'), missing);
  }
  for (Doubt& doubt : doubts) {
    if (!std::ranges::all_of(doubt.clues, [&](const Clue& clue) { return contains(missing, clue); }))
      doubt.clues.clear();
  }
}

FileCheck::Findings FileCheck::compare(const Question& question) {
  Findings findings;
  for (const auto& [name, then] : question.files) compare_entry(question, name, then, findings);
  if (question.command != nullptr) compare_variables(question, findings);
  search_inputs(question, findings.doubts);
  return findings;
}

void FileCheck::compare_behind(const WatchedFiles& files, const Strings& names, const Command& command,
                               WatchedFiles& changes) {
  const Strings words = mapped(names, [&](const std::string& name) {
    return files.at(name).kind == WatchedFile::Kind::behind ? name.substr(behind_mark.size()) : name;
  });
  Strings question = command.wrapper_words();
  question.push_back(command.folder());
  append(question, words);
  if (!behind_wrappers_.contains(question)) behind_wrappers_[question] = Inside(command).digests_of(words);
  const std::map<std::string, std::string>& now = behind_wrappers_[question];
  for (size_t i = 0; i < names.size(); ++i) {
    // A file that is gone may be a model that made room for the next.
    const auto found = now.find(words[i]);
    const WatchedFile& then = files.at(names[i]);
    if (found != now.end() && found->second != then.digest) changes[names[i]] = {then.kind, found->second};
  }
}

WatchedFiles FileCheck::changes(const Observation& observation, const std::string& host,
                                const Surroundings& surroundings) {
  if (!observation.files) return {};
  const Command* command = surroundings.command;
  const bool same_host = is_this_host(host);
  const std::pair key(
      observation.files,
      fmt::format("{}{}{}{}", same_host, static_cast<int>(observation.method), surroundings.slot.native(),
                  command != nullptr ? command->wrapper() + search_path_of(*command) : ""));
  if (answers_.size() > 1000) answers_.clear();
  if (!answers_.contains(key))
    answers_[key] =
        compare({*observation.files, observation.method, same_host, command, names_.in_slot(surroundings.slot)});
  const Findings& findings = answers_[key];
  WatchedFiles changes = findings.changes;
  for (const Doubt& doubt : findings.doubts) {
    const bool is_overridden = doubt.name.starts_with('$') && command != nullptr && command->sets(doubt.name.substr(1));
    const auto is_in_command = [&](const Clue& clue) { return clue.is_in_command(surroundings.texts); };
    if (!is_overridden && (doubt.clues.empty() || std::ranges::any_of(doubt.clues, is_in_command)))
      changes[doubt.name] = doubt.now;
  }
  if (command != nullptr && command->is_wrapped() && !findings.words.empty())
    compare_behind(*observation.files, findings.words, *command, changes);
  std::erase_if(changes,
                [&](const auto& change) { return is_ignored(surroundings.ignored, names_.path_of(change.first)); });
  return changes;
}

Strings shown_names(const WatchedFiles& files) {
  Strings names;
  for (const auto& [name, file] : files)
    names.push_back(file.kind == WatchedFile::Kind::behind ? name.substr(behind_mark.size()) : name);
  std::ranges::stable_sort(names, {}, [](const std::string& name) {
    return (name.starts_with('/') ? 1 : 0) + (is_system_path(name) ? 1 : 0);
  });
  return names;
}

}  // namespace furlong
