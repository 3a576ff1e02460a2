#pragma once

#include "cli/arguments.hpp"

namespace furlong {

Subcommand init_command();
Subcommand plan_command();
Subcommand run_command();
Subcommand keep_command();
Subcommand tune_command();
Subcommand time_command();
Subcommand diff_command();
Subcommand bisect_command();
Subcommand explain_command();
Subcommand history_command();
Subcommand import_command();
Subcommand status_command();
Subcommand logs_command();
Subcommand summary_command();
Subcommand report_command();
Subcommand check_command();
Subcommand export_command();
Subcommand readers_command();
Subcommand read_command();
Subcommand clean_command();
Subcommand cancel_command();
Subcommand merge_command();
Subcommand work_command();
Subcommand generate_command();

/// Those for users, in the order of the help.
std::vector<Subcommand> all_commands();

/// Runs a command line without the program's name, and returns the exit status.
int run_furlong(const Strings& words);

// Made from the definitions of the commands, so that they cannot fall behind.

std::string man_page(const std::vector<Subcommand>& commands);
std::string bash_completion(const std::vector<Subcommand>& commands);
std::string zsh_completion(const std::vector<Subcommand>& commands);
std::string fish_completion(const std::vector<Subcommand>& commands);

}  // namespace furlong
