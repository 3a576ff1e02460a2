#pragma once

// What can be told of a command's programs from its text, without running it.

#include "campaign/cell.hpp"
#include "shell/words.hpp"

namespace furlong {

bool is_assignment(std::string_view word);
/// Whether the program runs a script that it is given.
bool is_interpreter(const std::string& program);

/// As the command's shell would expand it. Behind a wrapper only the declared variables are known, and `~` is left for
/// the shell there.
std::string expanded(const std::string& word, const Command& command);

/// The first that does more than set the scene, without its assignments. Later ones may run what this one writes.
/// `command` gets the folder and the variables that are set on the way.
Pipeline measured_pipeline(Command& command);

/// A program that a hook writes is whatever the last cell left, so its content says nothing. The hook's text stands for
/// it.
bool is_made_by_hook(const std::string& name, const Commands& commands);

}  // namespace furlong
