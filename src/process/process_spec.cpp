#include "process/process_spec.hpp"

#include <unistd.h>
#include "process/wrapper.hpp"

namespace furlong {
namespace {

std::string own_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

Path search_path(const std::string& name, const std::string& path, const Path& folder) {
  if (has_text(name, "/")) return folder / name;
  const std::string places = path.empty() ? "/usr/local/bin:/usr/bin:/bin" : path;
  for (const std::string_view place : split(places, ':')) {
    Path candidate = folder / place / name;
    if (access(candidate.c_str(), X_OK) == 0 && file_stamp(candidate)) return candidate;
  }
  return {};
}

Strings environment_with(const Keys& variables, const Strings& unset) {
  Strings environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name = std::string_view(*entry).substr(0, std::string_view(*entry).find('='));
    if (!variables.has(name) && !contains(unset, name)) environment.emplace_back(*entry);
  }
  for (const auto& [name, value] : variables) environment.push_back(name + '=' + value);
  return environment;
}

ProcessSpec with_variables(Strings arguments, const Path& folder, Keys variables, const Strings& unset) {
  if (!variables.has("PWD")) variables.set("PWD", folder);
  Path program = search_path(arguments.at(0), variables.get("PATH", own_variable("PATH")), folder);
  return {std::move(arguments), environment_with(variables, unset), folder, std::move(program)};
}

}  // namespace

Command with_environment(const Command& command) {
  return command.bind([](const Slot& slot) {
    return slot.name.starts_with('$') ? std::optional(own_variable(slot.name.substr(1))) : std::nullopt;
  });
}

ProcessSpec process_spec_of(Strings arguments, const Path& folder, const Keys& variables) {
  return with_variables(std::move(arguments), folder, variables, {});
}

ProcessSpec process_spec_of(const Command& command, bool linger) {
  Strings words = command.use_shell ? command.shell_words() : words_of(command.script);
  if (command.use_shell) words.push_back(command.script.text());
  if (words.empty()) fail(command.script.place(), "the command is empty");
  Keys variables;
  Strings unset;
  for (const auto& [name, value] : with_environment(command).env) {
    if (value) variables.set(name, value->text());
    if (!value && (!command.wrapper.empty() || std::getenv(name.c_str()) != nullptr)) unset.push_back(name);
  }
  if (!command.wrapper.empty()) return process_spec_inside(command, words, variables, unset, linger);
  Strings prefix = words_of(command.prefix);
  if (prefix.empty()) return with_variables(std::move(words), command.folder(), variables, unset);

  // The environment is for the command, and many wrappers would not pass it on.
  if (!variables.empty() || !unset.empty()) prefix.emplace_back("env");
  for (const std::string& name : unset) prefix.insert(prefix.end(), {"-u", name});
  for (const auto& [name, value] : variables) prefix.push_back(name + '=' + value);
  prefix.insert(prefix.end(), words.begin(), words.end());
  ProcessSpec spec = with_variables(std::move(prefix), command.folder(), {}, {});
  spec.wrapped = true;
  return spec;
}

Path find_program(const std::string& name, const Command& command) {
  std::string path = own_variable("PATH");
  for (const auto& [variable, value] : command.env) {
    if (variable == "PATH" && value) path = with_environment({*value}).script.text();
  }
  return search_path(name, path, command.folder());
}

}  // namespace furlong
