#include "process/wrapper.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/embedded.hpp"
#include "base/hash.hpp"
#include "base/numbers.hpp"
#include "process/digests.hpp"
#include "process/machine.hpp"
#include "process/tool.hpp"
#include "shell/words.hpp"

namespace furlong {

EmbeddedFiles embedded_inside_scripts();

namespace {

Strings shell_behind(const Command& command) { return words_behind(command.wrappers, {"sh"}, command.base); }

/// A host or a container need not have the campaign's folder, and commands then start where it puts them.
std::string folder_function(const Command& command) {
  const std::string dir = command.dir.text();
  const auto shares_home = [](const Wrapper& each) { return each.program == "toolbox" || each.program == "apptainer"; };
  const bool is_shared = command.needs_base || std::ranges::all_of(command.wrappers, shares_home);
  std::string base = ":";
  if (!dir.starts_with('/')) {
    base = fmt::format("cd {} 2>/dev/null{}", shell_quote(command.base.native()), is_shared ? "" : " || :");
  }
  return fmt::format("enter_folder() {{ {{ {}; }} && CDPATH= cd -- {} >/dev/null 2>&1; }}\n", base,
                     shell_quote(dir.empty() ? "." : dir));
}

std::string advice_for(const Wrapper& wrapper) {
  if (wrapper.is_host()) return fmt::format("'ssh {} true' must work without a prompt", wrapper.target.text());
  if (wrapper.program == "apptainer") return "check the image's path";
  return wrapper.program == "toolbox" ? "'toolbox list' shows the containers"
                                      : fmt::format("'{} ps' must show it running", wrapper.program);
}

/// One shell word, in which `~` is the home there.
std::string as_path_inside(const std::string& name) {
  return name.starts_with("~/") ? "~/" + shell_quote(name.substr(2)) : shell_quote(name);
}

}  // namespace

std::string inside_script(std::string_view name) {
  return std::string(std::ranges::find(embedded_inside_scripts(), name, &EmbeddedFile::name)->content);
}

ProcessSpec process_spec_inside(const Command& command, const Strings& words, const Keys& variables,
                                const Strings& unset, Lifetime lifetime) {
  ProcessSpec spec = process_spec_of(shell_behind(command), command.base);
  spec.wrapped = true;
  spec.is_client = true;
  spec.folder_inside = command.folder();
  spec.mark = "furlong-" + new_id();
  Strings call{"supervise", Strings{"end", "linger", "serve"}.at(static_cast<size_t>(lifetime))};
  if (!command.prefix.empty()) {  // it may not pass variables on
    call.push_back("FURLONG_RUN=" + spec.mark);
    append(call, words_of(command.prefix));
    call.emplace_back("env");
  }
  for (const std::string& name : unset) call.insert(call.end(), {"-u", name});
  call.push_back("FURLONG_RUN=" + spec.mark);
  for (const auto& [name, value] : variables) call.push_back(name + '=' + value);
  if (has_text(words.front(), "=")) {
    call.insert(call.end(), {"nice", "-n", "0"});  // or env would take it for a variable
  }
  append(call, words);
  // In braces, so that the shell runs all of it or none.
  spec.script = fmt::format("{{\nmark={}\n{}{}{}\n}}\n", spec.mark, folder_function(command),
                            inside_script("supervise"), shell_join(call));
  return spec;
}

InsideReport take_report(const Path& log, const std::string& mark) {
  InsideReport report;
  const std::string start = '\n' + mark + ' ';
  // Output that was still on its way can follow the lines.
  std::string tail = read_tail(log, size_t{1} << 16U);
  if (!has_text(tail, start)) tail = read_tail(log, size_t{1} << 23U);
  const size_t first = tail.find(start);
  size_t removed = 0;
  for (size_t at = first; at != tail.npos; at = tail.find(start, at)) {
    const size_t end = tail.find('\n', at + 1);
    if (end == tail.npos) break;
    const std::vector<std::string_view> words =
        split(std::string_view(tail).substr(at + start.size(), end - at - start.size()), ' ');
    const auto number = static_cast<int>(parse_integer(words.back()).value_or(0));
    if (words[0] == "stuck") report.survivor = number;
    if (words[0] == "signal" && number > 128) report.signal = number % 128;
    if (words[0] == "exit" || (words[0] == "signal" && number <= 128)) report.exit_code = number;
    report.no_folder |= words[0] == "no_folder";
    removed += end + 1 - at;
    tail.erase(at, end + 1 - at);
  }
  if (removed == 0) return report;
  std::filesystem::resize_file(log, std::filesystem::file_size(log) - (tail.size() + removed - first));
  Descriptor::open(log, O_WRONLY | O_APPEND).write(std::string_view(tail).substr(first), log.native());
  return report;
}

std::optional<std::pair<int64_t, std::string>> leader_in(const Path& log, const std::string& mark) {
  if (!path_exists(log)) return std::nullopt;
  const std::string text = Descriptor::open(log, O_RDONLY).read(size_t{1} << 20U, log.native());
  const size_t at = text.find(mark + " leader ");
  const size_t end = text.find('\n', at);
  if (end == text.npos) return std::nullopt;
  const std::vector<std::string_view> words = split(std::string_view(text).substr(at, end - at), ' ');
  return std::pair(parse_integer(words[2]).value_or(0), std::string(words.back()));
}

Inside::Inside(const Command& command) : command_(with_environment(command)) {}

std::vector<std::pair<std::string, std::string>> Inside::ask(const std::string& script) const {
  // A login shell may print a greeting first.
  const std::string start = "\nfurlong's answer\n";
  const std::string text = fmt::format("{{\n{}{}printf %s {}\n{}\nexit 0\n}}\n", folder_function(command_),
                                       inside_script("inspect"), shell_quote(start), script);
  const ToolAnswer answer =
      run_tool({shell_behind(command_), is_folder(command_.base) ? command_.base : "/", {}, text, patience_});
  const size_t found = answer.output.find(start);
  if (!answer || found == std::string::npos) {
    throw CannotEnter(fmt::format("{} cannot be used; {}\n{}", label_of(command_.wrappers),
                                  advice_for(command_.wrappers.back()), answer.complaint()));
  }
  std::vector<std::pair<std::string, std::string>> parts;
  for (std::string_view rest = std::string_view(answer.output).substr(found + start.size()); has_text(rest, "\n");) {
    const std::string_view heading = trim(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(rest.find('\n') + 1);
    const std::optional<int64_t> size = parse_integer(heading.substr(0, heading.find(' ')));
    if (!size || std::cmp_greater(*size, rest.size())) break;
    parts.emplace_back(heading.substr(heading.find(' ') + 1), rest.substr(0, *size));
    rest.remove_prefix(*size);
  }
  return parts;
}

std::string Inside::image() const {
  Strings images;
  for (size_t depth = 0; depth < command_.wrappers.size(); ++depth) {
    const Wrapper& wrapper = command_.wrappers[depth];
    const std::string name = wrapper.target.text();
    if (wrapper.is_host()) continue;
    if (wrapper.program == "apptainer" && depth == 0) {
      images.push_back(file_stamp(command_.base / name) ? declared_digest(command_.base / name) : "");
    } else if (wrapper.program == "apptainer") {
      images.push_back(outermost(depth).digest_of(name, false));
    } else {
      Strings words = words_of(wrapper.prefix);
      append(words, Strings{wrapper.engine(), "container", "inspect", "--format", "{{.Image}}", name});
      const std::string answer =
          run_tool({.arguments = words_behind(std::span(command_.wrappers).first(depth), words), .timeout = 600})
              .line();
      images.emplace_back(split(answer, '\n').back());  // after any greeting
    }
  }
  return join(images, " ");
}

Inside Inside::outermost(size_t wrappers) const {
  Command outer{.script = {}, .base = command_.base, .wrappers = command_.wrappers};
  outer.wrappers.resize(wrappers);
  return Inside(outer);
}

Keys Inside::fetch_facts(const Path& root, const std::string& script) const {
  Keys told;
  for (const auto& [name, content] : ask("send_facts\n" + script)) {
    if (!name.starts_with('/')) told.set(name, content);
    if (!name.starts_with('/') || has_text(name, "..")) continue;
    make_folders(Path(root.native() + name).parent_path());
    write_file(root.native() + name, content);
  }
  return told;
}

Keys Inside::state_of_machine() const {
  const size_t depth = way_to_machine(command_.wrappers).size();
  if (depth == 0) return machine_state();
  const TemporaryFolder root;
  Inside host = outermost(depth);
  host.patience_ = 20;  // a finished run waits to be stored
  host.fetch_facts(root.path(), "");
  return machine_state(root.path());
}

Inside::Probe Inside::probe(const Path& file_in_results) const {
  // From the outside in, so that a failure names its own layer.
  const size_t depth = command_.wrappers.size();
  Probe probe = depth > 1 ? outermost(depth - 1).probe(file_in_results) : Probe{.facts = machine_facts()};
  if (!probe.failure.empty()) return probe;
  const TemporaryFolder root;
  Keys told;
  try {
    told = fetch_facts(root.path(),
                       fmt::format("[ ! -e {} ] || send_text shared yes", shell_quote(file_in_results.native())));
    probe.image = image();
  } catch (const Error& error) {
    return {error.what()};
  }
  probe.shares_results = told.has("shared");
  const Keys seen = machine_facts(root.path()).with(told.without({"shared"}));
  // A container's host name is no machine's.
  const bool is_host = command_.wrappers.back().is_host();
  if (is_host) probe.facts = seen;
  probe.facts.set("inside", label_of(command_.wrappers));
  if (!is_host && seen.has("os")) probe.facts.set("container_os", seen.get("os"));
  if (!probe.image.empty()) probe.facts.set("image", probe.image);
  return probe;
}

std::string Inside::digest_of(const std::string& name, bool is_program) const {
  std::string path;
  for (const auto& [variable, value] : command_.env) {
    if (variable == "PATH" && value) path = fmt::format("PATH={}:$PATH; ", shell_quote(value->text()));
  }
  const std::string word = as_path_inside(name);
  const auto parts =
      ask(fmt::format("{}enter_folder && {} {}", path, is_program ? "send_program_digest" : "send_digest", word));
  return parts.empty() ? "" : digest(parts.front().second);
}

std::map<std::string, std::string> Inside::digests_of(const Strings& words) const {
  std::map<std::string, std::string> digests;
  if (words.empty()) return digests;
  std::string script = "enter_folder || exit 0\n";
  for (const std::string& word : words)
    script += fmt::format("send_text word ''; send_digest {}\n", as_path_inside(word));
  size_t asked = 0;
  for (const auto& [title, answer] : ask(script)) {
    if (title == "word") {
      ++asked;
    } else {
      digests[words.at(asked - 1)] = digest(answer).substr(0, 16);
    }
  }
  return digests;
}

std::map<std::string, std::string> Inside::stamps(const std::string& folder, size_t depth,
                                                  const std::string& name) const {
  std::map<std::string, std::string> stamps;
  for (const auto& [title, listing] :
       ask(fmt::format("enter_folder; send_stamps {} {} {}", shell_quote(folder.empty() ? "." : folder), depth,
                       shell_quote(name)))) {
    for (const std::string_view line : split(listing, '\n')) {
      const size_t tab = line.find("\t./");
      if (tab != line.npos && !has_text(line, "/../")) stamps[std::string(line.substr(tab + 3))] = line.substr(0, tab);
    }
  }
  return stamps;
}

void Inside::fetch(const std::vector<std::pair<std::string, Path>>& files) const {
  if (files.empty()) return;
  const Strings names = listed(std::views::keys(files));
  const auto parts = ask("enter_folder; send_files " + shell_join(names));
  if (parts.size() != files.size()) {
    throw WrapperError(
        fmt::format("cannot read {} in {}; check the permissions", join_some(names, 3), label_of(command_.wrappers)));
  }
  for (size_t i = 0; i < files.size(); ++i) {
    make_folders(files[i].second.parent_path());
    write_file(files[i].second, parts[i].second);
  }
}

const Inside::Probe& Probes::of(const Command& command, bool again) {
  const Strings words = command.wrapper_words();
  if (const auto known = probes_.find(words); known != probes_.end() && (!again || known->second.failure.empty())) {
    return known->second;
  }
  // A name that is new, so that another machine's results folder at the same path cannot pass for this one.
  const Path token = results_ / (".probe-" + new_id());
  static_cast<void>(Descriptor(open(token.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644)));
  const std::unique_ptr<const char, int (*)(const char*)> remover(token.c_str(), unlink);
  Inside::Probe probe = Inside(command).probe(token);
  probes_[words] = std::move(probe);
  return probes_.at(words);
}

Strings Probes::failures() const {
  Strings all;
  for (const auto& [words, probe] : probes_) {
    if (!probe.failure.empty()) add_once(all, probe.failure);
  }
  return all;
}

}  // namespace furlong
