#pragma once

#include "model/watched_files.hpp"
#include "provenance/mentions.hpp"
#include "provenance/places.hpp"
#include "shell/command.hpp"

namespace furlong {

/// Where and how a run would be made today.
struct Surroundings {
  Path slot{};  ///< Of its revision's build.
  Strings ignored{};
  /// Null for a command that only reads results. Its variables and its PATH say nothing of them, and it enters no
  /// wrapper.
  const Command* command = nullptr;
  std::string texts{};  ///< Of all the cell's commands.
};

/// Compares what stored runs used with what is there now. It looks at each file once, so it must not outlive a build.
class FileCheck {
 public:
  /// `written` are the products and the state of the current runs.
  explicit FileCheck(PathNames names = {}, WatchedFiles written = {})
      : names_(std::move(names)), written_(std::move(written)) {}

  /// The entries that put a run out of date, as they are now. An empty host is this one.
  WatchedFiles changes(const Observation& observation, const std::string& host, const Surroundings& surroundings);
  /// By path, of the files that it has read.
  [[nodiscard]] const std::unordered_map<std::string, std::string>& contents() const { return contents_; }

 private:
  /// A change that counts only on a condition.
  struct Doubt {
    std::string name;
    WatchedFile now;
    std::vector<Clue> clues;  ///< Empty once an input is known to hold one.
  };
  struct Findings {
    WatchedFiles changes;
    std::vector<Doubt> doubts;
    Strings words;  ///< To be looked at behind the wrapper.
  };
  struct Question {
    const WatchedFiles& files;
    const Observation::Method method;
    const bool same_host;
    const Command* command;
    const PathNames names;
  };

  Findings compare(const Question& question);
  std::optional<WatchedFile> changed_file(const std::string& path, const WatchedFile& then, const PathNames& names);
  void compare_entry(const Question& question, const std::string& name, const WatchedFile& then, Findings& findings);
  void compare_variables(const Question& question, Findings& findings);
  void search_inputs(const Question& question, std::vector<Doubt>& doubts);
  void compare_behind(const WatchedFiles& files, const Strings& names, const Command& command, WatchedFiles& changes);
  const std::string& content(const std::string& path);
  [[nodiscard]] bool is_shared(const std::string& name) const;

  PathNames names_;
  WatchedFiles written_;
  std::unordered_map<std::string, std::string> contents_;
  std::unordered_map<std::string, std::string> images_;
  std::map<std::string, Keys> variables_;  ///< By salt.
  std::map<std::pair<std::shared_ptr<const WatchedFiles>, std::string>, Findings> answers_;
  std::map<Strings, std::map<std::string, std::string>> behind_wrappers_;  ///< By wrapper, folder and words.
  Mentions mentions_;
};

bool is_this_host(const std::string& host);

/// Sets a word behind a wrapper apart from a file here.
inline const std::string behind_mark = "//";

/// As the user knows them, the project's own first.
Strings shown_names(const WatchedFiles& files);

}  // namespace furlong
