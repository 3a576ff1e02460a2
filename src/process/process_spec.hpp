#pragma once

#include <spawn.h>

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

/// What a named wrapper does with the processes of a command.
enum class Lifetime : std::uint8_t {
  of_run,      ///< They end with it.
  lingering,   ///< They live until it is stopped.
  of_service,  ///< They end with it, and the log tells which is the first.
};

/// For a command in which only references to furlong's environment are left.
ProcessSpec process_spec_of(const Command& command, Lifetime lifetime = Lifetime::of_run);
/// A program with furlong's own environment, with these additions and without what is `unset`.
ProcessSpec process_spec_of(Strings arguments, const Path& folder, const Keys& variables = {},
                            const Strings& unset = {});
/// The same, started by another program, whose whole path is the first of the words.
ProcessSpec started_under(const Strings& words, ProcessSpec spec);
void set_variable(ProcessSpec& spec, const std::string& name, const std::string& value);

/// With a null at the end, as exec wants them.
std::vector<char*> pointers_to(Strings& texts);
/// Ctrl-C does not reach it there, so furlong decides what ends. Returns 0 and sets errno if it cannot be started.
pid_t spawn_in_own_session(const Path& program, const posix_spawn_file_actions_t& actions,
                           const std::vector<char*>& arguments, const std::vector<char*>& environment);

/// Fills in references to furlong's environment.
Command with_environment(const Command& command);

std::string search_path_of(const Command& command);
/// Where a command in `folder` finds a program, with the PATH that it has. Empty if nowhere.
Path find_program(const std::string& name, const Command& command);

}  // namespace furlong
