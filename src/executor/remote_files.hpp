#pragma once

#include "extract/log/run_files.hpp"
#include "process/wrapper.hpp"

namespace furlong {

/// Brings back the files of one run whose commands are behind a named wrapper: `{out}`, unless the results folder is
/// shared, and what readers read elsewhere. Its functions throw WrapperError.
class RemoteFiles {
 public:
  RemoteFiles(Probes& probes, RunFiles& files, Path out, const std::string& run_id)
      : probes_(probes), files_(files), out_(std::move(out)), remote_out_("/tmp/furlong-" + run_id) {}

  /// The value of `{out}` for this command. The folder exists.
  std::string out_for(const Command& command);
  /// Notes how the readers' files stand before the command.
  void look_before(const Command& command);
  /// Copies what has been written since, and tells whether there was anything.
  bool bring_back();
  /// Removes the folders that stood for `{out}`.
  void tidy();

 private:
  using Stamps = std::map<std::string, std::string>;
  bool copy_changes(const Inside& inside, const std::string& folder, Stamps now, Stamps& before, const Path& copies);
  void note_contents(const std::string& folder, const Stamps& files);
  [[nodiscard]] Stamps matches_of(const NamePattern& pattern) const;

  Probes& probes_;
  RunFiles& files_;
  Path out_;
  std::string remote_out_;
  std::map<Strings, std::pair<Inside, Stamps>> outs_;  ///< By wrapper.
  std::optional<Inside> of_run_;
  std::vector<Stamps> before_;                     ///< For each pattern.
  std::map<std::string, EarlierContent> earlier_;  ///< By the name behind the wrapper.
};

}  // namespace furlong
