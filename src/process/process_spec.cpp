#include "process/process_spec.hpp"

#include <unistd.h>
#include <csignal>

#include "base/redaction.hpp"
#include "process/wrapper.hpp"
#include "shell/pipelines.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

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
  Strings entries;
  for (const auto& [name, value] : environment()) {
    if (!variables.has(name) && !contains(unset, name)) entries.push_back(name + '=' + value);
  }
  for (const auto& [name, value] : variables) entries.push_back(name + '=' + value);
  return entries;
}

bool starts_with_srun(const Strings& words) {
  const auto program = std::ranges::find_if(
      words, [](const std::string& word) { return !has_text(word, "=") && word != "exec" && word != "env"; });
  return program != words.end() && Path(*program).filename() == "srun";
}

/// Whether its last command is a step of a Slurm job.
bool is_job_step(const Command& command) {
  if (starts_with_srun(words_of(command.prefix))) return true;
  const std::string script = command.script.text();
  if (!has_text(script, "srun")) return false;
  const std::vector<Pipeline> all = pipelines(script);
  return !all.empty() && std::ranges::any_of(all.back(), starts_with_srun);
}

ProcessSpec spec_of_words(const Command& command, Strings words, Lifetime lifetime) {
  if (words.empty()) fail(command.script.place(), "the command is empty");
  Keys variables;
  Strings unset;
  for (const auto& [name, value] : with_environment(command).env) {
    if (value) variables.set(name, value->text());
    if (!value && (command.is_wrapped() || environment().has(name))) unset.push_back(name);
  }
  for (const auto& [name, value] : variables) keep_variable_private(name, value);
  variables = variables.with(command.own_folders);
  if (command.is_wrapped()) return process_spec_inside(command, words, variables, unset, lifetime);
  Strings prefix = words_of(command.prefix);
  if (prefix.empty()) {
    ProcessSpec spec = process_spec_of(std::move(words), command.folder(), variables, unset);
    spec.is_client = is_job_step(command);
    return spec;
  }

  // The environment is for the command, and many wrappers would not pass it on.
  if (!variables.empty() || !unset.empty()) prefix.emplace_back("env");
  for (const std::string& name : unset) prefix.insert(prefix.end(), {"-u", name});
  for (const auto& [name, value] : variables) prefix.push_back(name + '=' + value);
  append(prefix, words);
  ProcessSpec spec = process_spec_of(std::move(prefix), command.folder());
  spec.wrapped = true;
  spec.is_client = is_job_step(command);
  return spec;
}

}  // namespace

std::vector<char*> pointers_to(Strings& texts) {
  std::vector<char*> pointers = mapped(texts, [](std::string& text) { return text.data(); });
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn_in_own_session(const Path& program, const posix_spawn_file_actions_t& actions,
                           const std::vector<char*>& arguments, const std::vector<char*>& environment) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, program.c_str(), &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  errno = error;
  return error == 0 ? pid : 0;
}

Command with_environment(const Command& command) {
  return command.bind([](const Slot& slot) {
    return slot.name.starts_with('$') ? std::optional(environment().get(slot.name.substr(1))) : std::nullopt;
  });
}

ProcessSpec process_spec_of(Strings arguments, const Path& folder, const Keys& variables, const Strings& unset) {
  const Keys all = variables.has("PWD") ? variables : variables.with({{"PWD", folder}});
  Path program = search_path(arguments.at(0), all.get("PATH", environment().get("PATH")), folder);
  return {std::move(arguments), environment_with(all, unset), folder, std::move(program)};
}

ProcessSpec started_under(const Strings& words, ProcessSpec spec) {
  if (spec.program.empty()) return spec;
  spec.arguments.front() = spec.program;
  spec.arguments.insert(spec.arguments.begin(), words.begin(), words.end());
  spec.program = words.front();
  return spec;
}

void set_variable(ProcessSpec& spec, const std::string& name, const std::string& value) {
  const std::string start = name + '=';
  std::erase_if(spec.environment, [&](const std::string& entry) { return entry.starts_with(start); });
  spec.environment.push_back(start + value);
}

ProcessSpec process_spec_of(const Command& command, Lifetime lifetime) {
  if (!command.use_shell) return spec_of_words(command, words_of(command.script), lifetime);
  Strings words = command.shell_words();
  const std::string script = command.script.text();
  const bool is_checked =
      contains(Strings{"sh", "dash", "bash"}, Path(words.front()).filename().native()) && !contains(words, "pipefail");
  const bool has_pipeline = words.emplace_back(is_checked ? with_checked_pipelines(script) : script) != script;
  ProcessSpec spec = spec_of_words(command, std::move(words), lifetime);
  spec.has_pipeline = has_pipeline;
  return spec;
}

std::string search_path_of(const Command& command) {
  const auto declared = std::ranges::find(command.env, "PATH", &Command::Variable::name);
  return declared != command.env.end() && declared->value ? with_environment({*declared->value}).script.text()
                                                          : environment().get("PATH");
}

Path find_program(const std::string& name, const Command& command) {
  return search_path(name, search_path_of(command), command.folder());
}

}  // namespace furlong
