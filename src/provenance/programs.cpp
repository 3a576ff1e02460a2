#include "provenance/programs.hpp"

#include "process/process_spec.hpp"

namespace furlong {
namespace {

void assign(Command& command, const std::string& assignment) {
  const std::string name = assignment.substr(0, assignment.find('='));
  Template value = Template::literal(expanded(assignment.substr(name.size() + 1), command));
  std::erase_if(command.env, [&](const Command::Variable& variable) { return variable.name == name; });
  command.env.push_back({name, std::move(value)});
}

}  // namespace

bool is_assignment(std::string_view word) {
  return has_text(word, "=") && is_identifier(word.substr(0, word.find('=')));
}

bool is_interpreter(const std::string& program) {
  static const Strings names{"sh",   "bash",   "dash",   "zsh",    "ksh",     "csh",  "tcsh",    "fish",
                             "ash",  "python", "pypy",   "perl",   "ruby",    "node", "nodejs",  "deno",
                             "bun",  "lua",    "luajit", "julia",  "Rscript", "php",  "tclsh",   "awk",
                             "gawk", "mawk",   "java",   "octave", "guile",   "uv",   "torchrun"};
  const std::string name = Path(program).filename();
  return contains(names, name.substr(0, name.find_last_not_of("0123456789.") + 1));
}

std::string expanded(const std::string& word, const Command& command) {
  return expand_word(word, [&](const std::string& name) -> std::optional<std::string> {
    const auto declared = std::ranges::find(command.env, name, &Command::Variable::name);
    if (declared != command.env.end()) return with_environment({declared->value.value_or(Template())}).script.text();
    if (command.is_wrapped()) return name == "HOME" ? std::optional("~") : std::nullopt;
    return name == "PWD" ? command.folder().native() : environment().get(name);
  });
}

Pipeline measured_pipeline(Command& command) {
  static const Strings scene_setters{"export", "set",    "ulimit", "umask", "unset", "trap", ":",
                                     ".",      "source", "module", "mkdir", "rm",    "sync"};
  for (Pipeline stages : pipelines(replace_all(command.script.text(), "$(pwd)", "${PWD}"))) {
    for (Strings& words : stages) {
      const auto first = words.begin() + (words[0] == "export" ? 1 : 0);
      const auto last = std::find_if_not(first, words.end(), is_assignment);
      std::for_each(first, last, [&](const std::string& word) { assign(command, word); });
      words.erase(first, last);
    }
    std::erase(stages, Strings{});
    if (stages.empty() || contains(scene_setters, stages[0][0])) continue;
    if (stages[0][0] != "cd") return stages;
    const std::string& typed = stages[0].back();
    const bool is_literal = command.is_wrapped() || is_folder(command.folder() / typed);
    command.dir = Template::literal(Path(command.dir.text()) / (is_literal ? typed : expanded(typed, command)));
  }
  return {};
}

bool is_made_by_hook(const std::string& name, const Commands& commands) {
  const Path file = Path(name).filename();
  for (const std::optional<Command>* hook : {&commands.setup, &commands.prepare}) {
    if (!hook->has_value()) continue;
    for (const Strings& words : simple_commands((*hook)->script.text())) {
      const auto names_it = [&](const std::string& word) { return Path(word).filename() == file; };
      if (!is_interpreter(words[0]) && std::any_of(words.begin() + 1, words.end(), names_it)) return true;
    }
  }
  return false;
}

}  // namespace furlong
