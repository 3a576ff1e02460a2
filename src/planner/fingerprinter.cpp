#include "planner/fingerprint.hpp"

#include <unistd.h>

#include "base/hash.hpp"
#include "planner/programs.hpp"
#include "process/process_spec.hpp"

namespace furlong {
namespace {

std::string short_digest(std::string_view text) { return digest(text).substr(0, 16); }

std::string describe_environment(const Command& command) {
  Keys variables;
  for (const auto& [name, value] : with_environment(command).env) {
    if (value) variables.set(name, value->text());
  }
  return variables.identity();
}

std::string describe_wrapper(const Command& command) {
  return command.wrapper.empty() ? command.prefix.text() : command.wrapper_label() + ' ' + command.prefix.text();
}

}  // namespace

std::string describe_fully(const Command& command) {
  return join({command.script.text(), describe_environment(command), command.dir.text(), command.shell.text(),
               describe_wrapper(command)},
              "\x1f");
}

std::string Fingerprint::digest() const { return furlong::digest(parts.identity()); }

bool Fingerprint::is_part_of(const Fingerprint& other) const {
  const Strings hidden{"image", "program", "script", "service's image", "service's program", "service's script"};
  return other.parts.includes(parts) && other.parts.without(hidden) == parts.without(hidden);
}

Fingerprint Fingerprint::of_settings(bool with_script) const {
  Keys settings = before_build().parts.without({"revision", "image", "service's image"});
  if (with_script) settings.set("script", parts.get("script"));
  return {std::move(settings)};
}

Fingerprint Fingerprint::before_build() const {
  return {parts.without({"build outcome", "build", "program", "script", "service's program", "service's script"})};
}

std::string Fingerprint::difference_from(const Keys& older_parts) const {
  if (parts.has("build outcome") != older_parts.has("build outcome")) {
    return parts.has("build outcome") ? "the build fails" : "the build works again";
  }
  if (parts.get("revision") != older_parts.get("revision")) return "the revision changed";
  Strings changed;
  for (const std::string& part : older_parts.with(parts).names()) {
    if (parts.get(part) != older_parts.get(part)) changed.push_back("the " + part);
  }
  return changed.empty() ? "the wrapper works again" : join(changed, " and ") + " changed";
}

const std::string& Fingerprinter::content(const Path& file) {
  const auto [entry, is_new] = contents_.try_emplace(file);
  if (is_new) entry->second = file_digest(file).substr(0, 16);
  return entry->second;
}

const std::string& Fingerprinter::seen_by(const Command& command, const std::string& word, bool is_program) {
  // The word has lost its quotes, so only the disk can tell whether a dollar sign was part of a name.
  const std::string& literal = look_up(command, word, is_program);
  return literal.empty() ? look_up(command, expanded(word, command), is_program) : literal;
}

const std::string& Fingerprinter::look_up(const Command& command, const std::string& name, bool is_program) {
  const auto path = std::ranges::find(command.env, "PATH", &Command::Variable::name);
  const auto [entry, is_new] =
      seen_.try_emplace(join({name, is_program ? "x" : "", command.base, command.dir.text(), command.target.text(),
                              command.wrapper, command.wrapper.empty() ? "" : command.prefix.text(),
                              path != command.env.end() && path->value ? path->value->text() : ""},
                             "\x1f"));
  if (!is_new) return entry->second;
  if (!command.wrapper.empty()) return entry->second = Inside(command).digest_of(name, is_program).substr(0, 16);
  const Path file = is_program ? find_program(name, command) : command.folder() / name;
  if (!file_stamp(file) || (is_program && access(file.c_str(), X_OK) != 0)) return entry->second;
  if (file.lexically_normal().native().starts_with((command.base / "").native())) own_programs_[file] = content(file);
  return entry->second = content(file);
}

Strings Fingerprinter::skip_prefix_commands(Strings words, const Command& command) {
  static const Strings prefix_commands{"env",  "exec",   "time",   "command", "nice",    "nohup",  "taskset", "numactl",
                                       "chrt", "ionice", "stdbuf", "timeout", "setarch", "mpirun", "mpiexec", "srun"};
  // Their options differ, so the program is the first word after them that names one.
  while (contains(prefix_commands, Path(words[0]).filename().string())) {
    const auto next = std::find_if(words.begin() + 1, words.end(), [&](const std::string& word) {
      return !word.starts_with('-') && !is_assignment(word) && !seen_by(command, word, true).empty();
    });
    if (next == words.end()) break;
    words.erase(words.begin(), next);
  }
  return words;
}

void Fingerprinter::add_programs(Keys& parts, const std::string& role, Command command, const Commands& commands) {
  const auto add = [&](const std::string& part, const std::string& name, bool is_program) {
    if (is_made_by_hook(name, commands)) {
      own_programs_.erase(command.folder() / name);
    } else {
      parts.set(role + part, parts.get(role + part) + seen_by(command, name, is_program));
    }
  };
  for (Strings& stage : measured_pipeline(command)) {
    if (stage[0].starts_with('$') && seen_by(command, stage[0], true).empty()) {  // it may hold arguments too
      const Strings words = split_words(expanded(stage[0], command)).value_or(Strings{});
      if (!words.empty()) stage.insert(stage.erase(stage.begin()), words.begin(), words.end());
    }
    const Strings words = skip_prefix_commands(stage, command);
    add("program", words[0], true);
    if (!is_interpreter(expanded(words[0], command))) continue;
    if (words[0].ends_with("sh") && words.size() > 2 && words[1].starts_with('-') && words[1].ends_with('c') &&
        words[2].size() < command.script.text().size()) {
      Command inner = command;
      inner.script = Template::literal(words[2]);
      add_programs(parts, role, std::move(inner), commands);
      continue;
    }
    for (auto word = words.begin() + 1; word != words.end() && *word != "-c" && *word != "-m"; ++word) {
      if (word->starts_with('-') || seen_by(command, *word, false).empty()) continue;
      add("script", *word, false);
      break;
    }
  }
}

std::string Fingerprinter::outside_scripts(const Command& build) {
  std::string contents;
  for (const Strings& words : simple_commands(build.script.text())) {
    const auto script = is_interpreter(words[0])
                            ? std::find_if(words.begin() + 1, words.end(),
                                           [](const std::string& word) { return !word.starts_with('-'); })
                            : words.begin();
    if (script != words.end() && script->starts_with('/')) contents += content(*script);
  }
  return contents;
}

Fingerprint Fingerprinter::of(const Cell& cell, const Commands& commands, Probes* probes) {
  const Commands portable = cell.commands(Cell::Paths::portable);
  const Command& run = portable.run;
  Keys parts{{"command", short_digest(run.script.text())}};
  const auto add = [&](const std::string& part, const std::string& text) {
    if (!text.empty()) parts.set(part, short_digest(text));
  };
  add("environment", describe_environment(run));
  add("folder", run.dir.text());
  add("shell", run.shell.text());
  add("wrapper", describe_wrapper(run));
  for (const auto& [name, member] : Commands::others()) {
    if (const std::optional<Command>& command = portable.*member) add(name + " command", describe_fully(*command));
  }
  bool is_whole = true;
  for (const auto& [role, command] :
       {std::pair{std::string(), &commands.run}, {"service's ", commands.service ? &*commands.service : nullptr}}) {
    if (command == nullptr) continue;
    if (!command->wrapper.empty() && (probes == nullptr || !probes->of(*command).failure.empty())) {
      is_whole = false;
      continue;
    }
    if (!command->wrapper.empty()) add(role + "image", probes->of(*command).image);
    add_programs(parts, role, *command, commands);
  }
  if (const Revision* revision = cell.revision()) add("revision", revision->content);

  const Benchmark& benchmark = cell.benchmark();
  for (size_t axis = 0; axis < benchmark.axes.size(); ++axis) {
    std::string contents;
    for (const Path& file : cell.values()[axis] != nullptr ? cell.values()[axis]->files : std::vector<Path>{}) {
      contents += content(file);
    }
    add(benchmark.axes[axis].name + " file", contents);
  }
  std::string dependencies;
  for (const Template& path : benchmark.depends) {
    const std::string glob = cell.resolve(path).text();
    const auto [entry, is_new] = contents_.try_emplace('\0' + glob);
    std::string& contents = entry->second;
    if (is_new && is_folder(benchmark.folder / glob)) contents = file_digest(benchmark.folder / glob);
    for (const Path& file : is_new ? find_files(benchmark.folder, glob) : std::vector<Path>{}) {
      contents += file_digest(file);
    }
    dependencies += contents + ';';
  }
  add("files under 'depends'", dependencies);
  if (benchmark.settings.ignore_exit_status) add("use of -i", "on");
  if (!benchmark.settings.input.empty()) add("input", content(benchmark.settings.input));
  return {std::move(parts), is_whole};
}

}  // namespace furlong
