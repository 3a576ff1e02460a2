#include "shell/command.hpp"

#include "shell/words.hpp"

namespace furlong {
namespace {

/// What comes before the user's options. Only toolbox takes the target there; the others take it last.
Strings entering_words(const std::string& wrapper, const std::string& target) {
  if (wrapper == "toolbox") return {"toolbox", "run", "-c", target};
  if (wrapper == "apptainer") return {"apptainer", "exec"};
  if (wrapper == "ssh") return {"ssh", "-T", "-o", "BatchMode=yes", "-o", "RemoteCommand=none"};
  return {wrapper, "exec", "-i"};
}

}  // namespace

Strings words_of(const Template& text) {
  std::optional<Strings> words = split_words(text.text());
  if (!words) fail(text.place(), "a quote is not closed in: {}", text.text());
  return std::move(*words);
}

Command Command::bind(const Template::Lookup& lookup, const std::function<bool(const Slot&)>& is_absent) const {
  Command bound{.script = script.bind(lookup),
                .dir = dir.bind(lookup),
                .shell = shell.bind(lookup),
                .prefix = prefix.bind(lookup),
                .base = base,
                .use_shell = use_shell,
                .timeout = timeout,
                .wrapper = wrapper,
                .target = target.bind(lookup),
                .needs_base = needs_base,
                .own_folders = own_folders};
  for (const auto& [name, value] : env) {
    const bool unset = !value || (is_absent && std::ranges::any_of(value->slots(), is_absent));
    bound.env.push_back({name, unset ? std::nullopt : std::optional(value->bind(lookup))});
  }
  return bound;
}

Command Command::bind(const Keys& values) const { return bind(Template::lookup_in(values)); }

std::vector<const Template*> Command::templates() const {
  std::vector<const Template*> all{&script, &dir, &shell, &prefix, &target};
  for (const Variable& variable : env) {
    if (variable.value) all.push_back(&*variable.value);
  }
  return all;
}

bool Command::uses(std::string_view placeholder) const {
  return std::ranges::any_of(templates(), [&](const Template* each) { return each->uses(placeholder); });
}

bool Command::sets(const std::string& variable) const {
  return own_folders.has(variable) || std::ranges::count(env, variable, &Variable::name) > 0;
}

Path Command::folder() const { return dir.empty() ? base : absolute_path(base / dir.text()); }

Strings Command::shell_words() const {
  Strings words = shell.empty() ? Strings{"sh", "-e"} : words_of(shell);
  if (words.empty() || words.back() != "-c") words.emplace_back("-c");
  return words;
}

Strings Command::wrapper_words() const {
  const std::string name = target.text();
  if (name.empty() || name.starts_with('-')) {
    fail(target.place(), "'{}' cannot be what {} enters; give its name", name, wrapper);
  }
  Strings words = entering_words(wrapper, name);
  for (std::string& option : words_of(prefix)) words.push_back(std::move(option));
  if (wrapper != "toolbox") words.push_back(name);
  return words;
}

std::string Command::text() const {
  std::string variables;
  for (const auto& [name, value] : env) {
    if (value) variables += name + '=' + value->as_shell_word() + ' ';
  }
  std::string start = dir.empty() ? "" : "cd " + dir.as_shell_word() + " && ";
  const std::string outside = wrapper.empty() ? prefix.text() : shell_join(wrapper_words());
  if (!outside.empty()) start += outside + (variables.empty() ? " " : " env ");
  start += variables;
  const bool show_shell = use_shell && (!start.empty() || !shell.empty());
  return start + (show_shell ? shell_join(shell_words()) + ' ' + shell_quote(script.text()) : script.text());
}

}  // namespace furlong
