#pragma once

#include "process/wrapper.hpp"
#include "provenance/observer.hpp"

namespace furlong {

/// Compares the files that stored runs used with what is there now. It reads each once, so it must not outlive a build.
class FileCheck {
 public:
  FileCheck(ProjectFolders project, Path results) : project_(std::move(project)), results_(std::move(results)) {}

  /// The changed files that put a run out of date. If it ran behind a wrapper, they are looked at only with the command
  /// that enters it.
  Strings changed(const Observation& observation, const std::string& run_host, const Command* wrapped = nullptr);
  /// The run's files with the digests that they have now.
  std::shared_ptr<const WatchedFiles> as_they_are(const Run& run, const Command& command);
  /// What has changed and only earns a warning, among all runs so far.
  struct Doubts {
    std::set<std::string> system_files;
    std::set<std::string> data;
    std::set<std::string> variables;
  };
  [[nodiscard]] const Doubts& doubts() const { return doubts_; }

 private:
  void compare_variables(const WatchedFiles& files);
  Strings changed_here(const WatchedFiles& files, bool same_host);
  Strings changed_behind(const WatchedFiles& files, const Command& command);
  const std::map<std::string, std::string>& digests_behind(const WatchedFiles& files, const Command& command);
  [[nodiscard]] bool is_shared(const Path& file) const;

  ProjectFolders project_;
  Path results_;
  std::unordered_map<std::string, std::string> digests_;
  std::map<std::pair<std::shared_ptr<const WatchedFiles>, bool>, Strings> answers_;
  std::map<Strings, std::map<std::string, std::string>> behind_wrappers_;  ///< By wrapper, folder and words.
  Doubts doubts_;
};

}  // namespace furlong
