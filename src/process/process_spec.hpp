#pragma once

#include "shell/command.hpp"

namespace furlong {

/// Exactly what is to be executed.
struct ProcessSpec {
  Strings arguments;
  Strings environment{};  ///< NAME=VALUE
  Path folder{};
  Path program{};  ///< Empty if it was not found.
  bool wrapped = false;
  /// The work is done by processes that are not its own, as behind ssh or srun, so its CPU time and memory say nothing.
  bool is_client = false;
  bool has_pipeline = false;  ///< Of which every stage counts.
  // Behind a named wrapper:
  std::string script{};  ///< For the shell there.
  std::string mark{};    ///< What that script's own lines start with.
  Path folder_inside{};
};

/// For a command in which only references to furlong's environment are left.
/// If it is to `linger`, a named wrapper keeps what the command started until it is stopped.
ProcessSpec process_spec_of(const Command& command, bool linger = false);
/// A program with furlong's own environment, with these additions and without what is `unset`.
ProcessSpec process_spec_of(Strings arguments, const Path& folder, const Keys& variables = {},
                            const Strings& unset = {});
/// The same, started by another program, whose whole path is the first of the words.
ProcessSpec started_under(const Strings& words, ProcessSpec spec);
void set_variable(ProcessSpec& spec, const std::string& name, const std::string& value);

/// Fills in references to furlong's environment.
Command with_environment(const Command& command);

std::string search_path_of(const Command& command);
/// Where a command in `folder` finds a program, with the PATH that it has. Empty if nowhere.
Path find_program(const std::string& name, const Command& command);

}  // namespace furlong
