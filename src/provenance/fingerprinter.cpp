#include "provenance/fingerprinter.hpp"

#include <unistd.h>

#include "base/hash.hpp"
#include "process/digests.hpp"
#include "provenance/programs.hpp"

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
  Strings layers;
  for (const Wrapper& each : command.wrappers) {
    if (!each.prefix.empty()) layers.push_back(each.prefix.text());
    layers.push_back(each.label() + ' ' + each.options.text());
  }
  if (!command.prefix.empty()) layers.push_back(command.prefix.text());
  return join(layers, "\x1e");
}

}  // namespace

std::string describe_fully(const Command& command) {
  return join({command.script.text(), describe_environment(command), command.dir.text(), command.shell.text(),
               describe_wrapper(command)},
              "\x1f");
}

const std::string& Fingerprinter::content(const Path& file) {
  const auto [entry, is_new] = contents_.try_emplace(file);
  if (is_new) entry->second = declared_digest(file).substr(0, 16);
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
      seen_.try_emplace(join({name, is_program ? "x" : "", command.base, command.dir.text(),
                              command.is_wrapped() ? describe_wrapper(command) : "",
                              path != command.env.end() && path->value ? path->value->text() : ""},
                             "\x1f"));
  if (!is_new) return entry->second;
  if (command.is_wrapped()) {
    entry->second = Inside(command).digest_of(name, is_program).substr(0, 16);
    return entry->second;
  }
  const Path file = is_program ? find_program(name, command) : command.folder() / name;
  if (!file_stamp(file) || (is_program && access(file.c_str(), X_OK) != 0)) return entry->second;
  if (file.lexically_normal().native().starts_with((command.base / "").native()))
    own_programs_.insert(absolute_path(file));
  entry->second = content(file);
  return entry->second;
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

void Fingerprinter::add_programs(Fingerprint& fingerprint, const Role& role, Command command,
                                 const Commands& commands) {
  const auto add = [&](Part part, const std::string& name, bool is_program) {
    if (is_made_by_hook(name, commands)) {
      own_programs_.erase(absolute_path(command.folder() / name));
    } else {
      fingerprint.set(part, fingerprint.get(part) + seen_by(command, name, is_program));
    }
  };
  for (Strings& stage : measured_pipeline(command)) {
    if (stage[0].starts_with('$') && seen_by(command, stage[0], true).empty()) {  // it may hold arguments too
      const Strings words = split_words(expanded(stage[0], command)).value_or(Strings{});
      if (!words.empty()) stage.insert(stage.erase(stage.begin()), words.begin(), words.end());
    }
    const Strings words = skip_prefix_commands(stage, command);
    add(role.program, words[0], true);
    if (!is_interpreter(expanded(words[0], command))) continue;
    if (words[0].ends_with("sh") && words.size() > 2 && words[1].starts_with('-') && words[1].ends_with('c') &&
        words[2].size() < command.script.text().size()) {
      Command inner = command;
      inner.script = Template::literal(words[2]);
      add_programs(fingerprint, role, std::move(inner), commands);
      continue;
    }
    for (auto word = words.begin() + 1; word != words.end() && *word != "-c" && *word != "-m"; ++word) {
      if (word->starts_with('-') || seen_by(command, *word, false).empty()) continue;
      add(role.script, *word, false);
      break;
    }
  }
}

void Fingerprinter::add_what_runs(Fingerprint& fingerprint, const Role& role, const Command& command,
                                  const Commands& commands, Probes* probes) {
  if (command.is_wrapped()) {
    if (probes == nullptr || !probes->of(command).failure.empty()) {
      fingerprint.is_whole = false;
      return;
    }
    const std::string& image = probes->of(command).image;
    if (!image.empty()) fingerprint.set(role.image, short_digest(image));
  }
  add_programs(fingerprint, role, command, commands);
}

const Fingerprinter::Dependency& Fingerprinter::dependency(const Path& folder, const std::string& glob) {
  const auto [entry, is_new] = dependencies_.try_emplace(glob);
  Dependency& found = entry->second;
  if (!is_new) return found;
  if (is_folder(folder / glob)) found.digests = declared_digest(folder / glob);
  found.files = find_files(folder, glob);
  for (const Path& file : found.files) found.digests += declared_digest(file);
  for (const std::string& name : list_files(folder / glob)) found.files.push_back(folder / glob / name);
  return found;
}

std::vector<Path> Fingerprinter::given_files(const Cell& cell) {
  std::vector<Path> files;
  for (const AxisValue* value : cell.values()) {
    if (value != nullptr) append(files, value->files);
  }
  for (const Template& path : cell.benchmark().depends)
    append(files, dependency(cell.benchmark().folder, cell.resolve(path).text()).files);
  return files;
}

Fingerprint Fingerprinter::of(const Cell& cell, const Commands& commands, Probes* probes) {
  const Commands portable = cell.commands(Cell::Paths::portable);
  const Command& run = portable.run;
  Fingerprint fingerprint;
  const auto add = [&](Part part, const std::string& text, const std::string& owner = {}) {
    if (!text.empty()) fingerprint.set(part, short_digest(text), owner);
  };
  fingerprint.set(Part::command, short_digest(run.script.text()));
  add(Part::environment, describe_environment(run));
  add(Part::folder, run.dir.text());
  add(Part::shell, run.shell.text());
  add(Part::wrapper, describe_wrapper(run));
  for (const auto& [name, member] : Commands::others()) {
    if (member == &Commands::on_failure) continue;  // it has no part in a run that worked
    if (const std::optional<Command>& command = portable.*member) add(Part::hook, describe_fully(*command), name);
  }
  add_what_runs(fingerprint, {Part::image, Part::program, Part::script}, commands.run, commands, probes);
  if (commands.service) {
    const Role service{Part::service_image, Part::service_program, Part::service_script};
    add_what_runs(fingerprint, service, *commands.service, commands, probes);
  }
  if (const Revision* revision = cell.revision()) add(Part::revision, revision->content);

  const Benchmark& benchmark = cell.benchmark();
  for (size_t axis = 0; axis < benchmark.axes.size(); ++axis) {
    const AxisValue* value = cell.values()[axis];
    if (value == nullptr) continue;
    std::string contents;
    for (const Path& file : value->files) contents += content(file);
    add(Part::axis_file, contents, benchmark.axes[axis].name);
  }
  std::string dependencies;
  for (const Template& path : benchmark.depends)
    dependencies += dependency(benchmark.folder, cell.resolve(path).text()).digests + ';';
  add(Part::dependencies, dependencies);
  const std::string only_ignored = fmt::format("{}", fmt::join(benchmark.settings.ignored_statuses, ","));
  if (benchmark.settings.ignore_exit_status) add(Part::ignored_exit_status, "on" + only_ignored);
  if (const Measure measure = benchmark.reader_config->metrics.measure(); measure != Measure::wall)
    add(Part::measure, measure_name(measure));
  if (!benchmark.settings.input.empty()) add(Part::input, content(benchmark.settings.input));
  if (benchmark.settings.needs_same_output && benchmark.settings.output.mode != OutputMode::keep)
    add(Part::output_of_warm_up, "on");
  return fingerprint;
}

}  // namespace furlong
