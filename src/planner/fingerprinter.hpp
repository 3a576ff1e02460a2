#pragma once

#include <map>
#include <unordered_map>

#include "campaign/cell.hpp"
#include "process/wrapper.hpp"

namespace furlong {

/// What a run depends on. A stored run is current while the plan gives its cell the same one.
struct Fingerprint {
  Keys parts;            ///< A digest for each thing that can change, so that a change can be named.
  bool is_whole = true;  ///< Or else a wrapper could not be entered, and the parts that lie behind it are missing.

  [[nodiscard]] std::string digest() const;
  /// Whether the other is this one with those parts.
  [[nodiscard]] bool is_part_of(const Fingerprint& other) const;
  /// The parts that say how the program is run, whichever revision it is of.
  [[nodiscard]] Fingerprint of_settings(bool with_script) const;
  /// The parts that no build can change.
  [[nodiscard]] Fingerprint before_build() const;
  /// "the command and the program changed"
  [[nodiscard]] std::string difference_from(const Keys& older_parts) const;
};

/// Makes fingerprints. It reads each file once, so it must not outlive a build.
class Fingerprinter {
 public:
  /// `commands` are the cell's, with `{build}` filled in.
  /// Without `probes` it does not look behind wrappers.
  Fingerprint of(const Cell& cell, const Commands& commands, Probes* probes);
  /// The content of what a revision's build runs from outside its checkout: a program or script named by its whole
  /// path.
  std::string outside_scripts(const Command& build);

  /// By path, the digests of the programs and scripts so far that lie in the folder where their command starts.
  [[nodiscard]] const std::map<Path, std::string>& own_programs() const { return own_programs_; }

 private:
  const std::string& content(const Path& file);
  /// The digest of a file or program as the command sees it, or nothing if there is none.
  const std::string& seen_by(const Command& command, const std::string& word, bool is_program);
  const std::string& look_up(const Command& command, const std::string& name, bool is_program);
  /// A program with its arguments, past `env`, `taskset` and the like.
  Strings skip_prefix_commands(Strings words, const Command& command);
  void add_programs(Keys& parts, const std::string& role, Command command, const Commands& commands);

  std::unordered_map<std::string, std::string> contents_;
  std::unordered_map<std::string, std::string> seen_;
  std::map<Path, std::string> own_programs_;
};

/// All that makes one command differ from another, with the values of furlong's environment that it refers to.
std::string describe_fully(const Command& command);

}  // namespace furlong
