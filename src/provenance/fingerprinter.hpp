#pragma once

#include <set>

#include "campaign/cell.hpp"
#include "process/wrapper.hpp"
#include "provenance/fingerprint.hpp"

namespace furlong {

/// Makes fingerprints. It reads each file once, so it must not outlive a build.
class Fingerprinter {
 public:
  /// `commands` are the cell's, with `{build}` filled in.
  /// Without `probes` it does not look behind wrappers.
  Fingerprint of(const Cell& cell, const Commands& commands, Probes* probes);
  /// Those of its `files` values, and those under `depends`.
  std::vector<Path> given_files(const Cell& cell);

  /// The programs and scripts so far that lie in the folder where their command starts.
  [[nodiscard]] const std::set<Path>& own_programs() const { return own_programs_; }

 private:
  /// The parts that stand for what one command runs.
  struct Role {
    Part image;
    Part program;
    Part script;
  };
  const std::string& content(const Path& file);
  /// The digest of a file or program as the command sees it, or nothing if there is none.
  const std::string& seen_by(const Command& command, const std::string& word, bool is_program);
  const std::string& look_up(const Command& command, const std::string& name, bool is_program);
  /// A program with its arguments, past `env`, `taskset` and the like.
  Strings skip_prefix_commands(Strings words, const Command& command);
  void add_programs(Fingerprint& fingerprint, const Role& role, Command command, const Commands& commands);
  void add_what_runs(Fingerprint& fingerprint, const Role& role, const Command& command, const Commands& commands,
                     Probes* probes);
  struct Dependency {
    std::string digests;
    std::vector<Path> files;
  };
  const Dependency& dependency(const Path& folder, const std::string& glob);

  std::unordered_map<std::string, std::string> contents_;
  std::unordered_map<std::string, Dependency> dependencies_;  ///< By glob.
  std::unordered_map<std::string, std::string> seen_;
  std::set<Path> own_programs_;
};

/// All that makes one command differ from another, with the values of furlong's environment that it refers to.
std::string describe_fully(const Command& command);

}  // namespace furlong
