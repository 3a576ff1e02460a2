#pragma once

#include "base/files.hpp"
#include "base/keys.hpp"

namespace furlong {

// What counts as a program, script or library, and what can be learnt of one without running it.

/// By its name, or by the right to execute it and its first bytes.
bool is_code(const Path& file);
/// The same without opening it, so it also holds for data that is marked executable.
bool may_be_code(const Path& file);
/// By its name: what a compiler or a build tool reads.
bool is_source(const Path& file);
/// By its name: what configures a program, or may be sourced by a script.
bool is_setting(const Path& file);
/// Whether the program runs a script that it is given.
bool is_interpreter(const std::string& program);

bool is_below(const Path& file, const Path& folder);
/// Whether it lies where the system's packages do. What users install, as in /usr/local and /opt, is their own.
bool is_system_path(const Path& file);
/// Changes when the file does. Size and date stand in for the content of a file of the system.
std::string watched_digest(const Path& file, bool of_system);

/// The inherited variables that choose which code a program loads, or what it runs on, with their values.
Keys deciding_variables();

/// The source that Python made this cached file of, or else the file itself.
Path source_of(const Path& file);
/// The cached files that Python has made of this one.
std::vector<Path> cached_forms_of(const Path& source);

/// The shared libraries that a program would load at its start, as its own loader lists them. None for other files.
std::vector<Path> libraries_of(const Path& program, const Path& folder, const Keys& variables);
/// The code that the processes below this one have in memory now.
std::vector<Path> code_in_use();

}  // namespace furlong
