#include "provenance/candidates.hpp"

#include <deque>

#include "model/layout.hpp"
#include "process/process_spec.hpp"
#include "provenance/code_files.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

constexpr size_t most_entries_of_a_search = 50'000;
constexpr int64_t largest_followed_file = int64_t{1} << 20U;
constexpr int most_hops = 3;
/// Where there are more they are a data set, whose every opening would cost a little time.
constexpr size_t most_settings = 200;
constexpr size_t most_absent_paths = 50;

/// Runs of the characters that paths are usually made of, in a script of any language or in a binary.
std::set<std::string> path_like_runs(std::string_view text) {
  const auto belongs = [](char c) { return is_word(c) || is_one_of(c, "./-+@~${}"); };
  std::set<std::string> runs;
  for (auto start = text.begin(); start != text.end();) {
    start = std::find_if(start, text.end(), belongs);
    const auto end = std::find_if_not(start, text.end(), belongs);
    if (end != start && *start != '-') runs.emplace(start, end);
    start = end;
  }
  return runs;
}

std::string with_variables_filled_in(const std::string& word, const Command& command, const Path& beside) {
  if (word.find_first_of("$~") == word.npos) return word;
  const Keys declared = declared_variables(command);
  return expand_word(word, [&](const std::string& name) -> std::optional<std::string> {
    if (name == "ORIGIN") return beside;  // as in a program's own path for libraries
    if (name == "PWD") return command.folder();
    if (declared.has(name)) return declared.get(name);
    return environment().has(name) ? std::optional(environment().get(name)) : std::nullopt;
  });
}

/// The declared variables, and the inherited ones that say where code is loaded from.
Strings paths_in_variables(const Command& command) {
  const Keys variables = deciding_variables().without({"VIRTUAL_ENV", "CONDA_PREFIX"});  // those come with their Python
  Strings paths;
  for (const auto& [name, value] : variables.with(declared_variables(command)).without({"PATH"})) {
    for (const std::string_view path : split(value, ':')) paths.emplace_back(path);
  }
  return paths;
}

Candidates::Making making_by(const Strings& words) {
  static const Strings tools{"make", "gmake", "ninja",  "cmake", "meson",  "cargo",
                             "go",   "mvn",   "gradle", "bazel", "dotnet", "zig"};
  static const Strings compilers{"cc",     "c++",      "gcc*",  "g++*",  "clang*", "nvcc", "hipcc", "mpicc",
                                 "mpicxx", "gfortran", "rustc", "javac", "$CC",    "$CXX", "${CC*", "${CXX*"};
  const auto program =
      std::ranges::find_if(words, [](const std::string& word) { return !has_text(word, "=") && word != "exec"; });
  if (program == words.end()) return Candidates::Making::nothing;
  const std::string name = Path(*program).filename();
  if (contains(tools, name)) return Candidates::Making::by_build_tool;
  return any_glob_match(compilers, name) ? Candidates::Making::by_compiler : Candidates::Making::nothing;
}

}  // namespace

Strings path_words(std::string_view script) {
  Strings found;
  for (const Strings& words : simple_commands(script)) {
    for (const std::string& word : words) {
      if (!word.starts_with('-')) add_once(found, word);
      if (const size_t equals = word.find('='); equals != word.npos) add_once(found, word.substr(equals + 1));
    }
  }
  std::erase(found, "");
  return found;
}

bool may_run_elsewhere(const Command& command) {
  const auto starts_elsewhere = [](const std::string& word) {
    static const Strings starters{"srun", "mpirun", "mpiexec", "ssh", "docker", "podman"};
    return contains(starters, Path(word).filename().native());
  };
  return !command.prefix.empty() || std::ranges::any_of(path_words(command.script.text()), starts_elsewhere);
}

Keys declared_variables(const Command& command) {
  Keys variables;
  if (command.env.empty()) return variables;
  for (const auto& [name, value] : with_environment(command).env) {
    if (value) variables.set(name, value->text());
  }
  return variables;
}

const Path& Candidates::program_on_path(const std::string& name, const Command& command) {
  const auto [entry, is_new] = programs_.try_emplace(declared_variables(command).get("PATH") + '\0' + name);
  if (is_new) entry->second = find_program(name, command);
  return entry->second;
}

void Candidates::add_word(Named& named, const std::string& word, const Command& command, const Path& beside) {
  if (word.empty()) return;
  const std::string filled = with_variables_filled_in(word, command, beside);
  for (const std::string& name : {word, filled}) {
    const Path file = command.folder() / name;
    if (name.empty()) continue;
    if (!path_exists(file)) {
      if (name.starts_with('/') && absent_.size() < most_absent_paths) absent_.insert(absolute_path(file));
      continue;
    }
    const Path path = absolute_path(file);
    if (counts_as_code(path)) {
      add_once(named.code, path);
    } else {
      add_once(named.others, path);
    }
  }
  if (has_text(filled, "/") || filled.empty() || !is_letter(filled.front())) return;
  if (const Path& program = program_on_path(filled, command); !program.empty())
    add_once(named.code, absolute_path(program));
}

Candidates::Named Candidates::named_in(std::string_view text, const Command& command, const Path& beside) {
  Named named;
  const bool is_binary = text.find('\0') != text.npos;
  if (!is_binary) {
    for (const Strings& words : simple_commands(text)) {
      named.making = std::max(named.making, making_by(words));
      auto word = std::ranges::find_if(words, is_interpreter);
      if (words[0] == "." || words[0] == "source") word = words.begin();
      if (word == words.end()) continue;
      word = std::find_if(word + 1, words.end(), [](const std::string& each) { return !each.starts_with('-'); });
      if (word == words.end()) continue;
      const Path script = absolute_path(command.folder() / with_variables_filled_in(*word, command, beside));
      if (file_stamp(script)) scripts_.insert(script);
    }
    for (const std::string& word : path_words(text)) add_word(named, word, command, beside);
  }
  for (const std::string& run : path_like_runs(text)) {
    if (!is_binary || (run.size() > 3 && has_text(run, "/"))) add_word(named, run, command, beside);
  }
  return named;
}

Candidates::Named Candidates::look_at(const Command& command) {
  const std::string script = command.script.text();
  Named named = named_in(script + '\n' + command.prefix.text(), command, command.folder());
  add_others(named, command, deep);
  for (const Path& code : named.code) follow(code, command, 0);
  if (!command.dir.empty()) search_named_folder(command.folder(), command, deep);

  Named in_variables;
  for (const std::string& path : paths_in_variables(command)) add_word(in_variables, path, command, command.folder());
  add_others(in_variables, command, deep);
  for (const Path& code : in_variables.code) follow(code, command, 0);

  return named;
}

void Candidates::follow(const Path& code, const Command& command, int hops) {
  if (!followed_.try_emplace(code).second) return;
  new_.push_back(code);
  if (is_system_path(code) && !is_below(code, command.base)) return;
  search_beside(code);
  if (hops == most_hops || file_stamp(code).value_or(FileStamp{}).size > largest_followed_file) return;
  Named named = named_in(read_if_possible(code), command, code.parent_path());
  // In another language, a line that starts with "make" or "go" is prose.
  if (!contains(Strings{"", ".sh", ".bash"}, code.extension().native())) named.making = Making::nothing;
  followed_[code] = named;
  add_others(named, command, 1);
  for (const Path& next : named.code) follow(next, command, hops + 1);
}

void Candidates::add_others(const Named& named, const Command& command, size_t depth) {
  for (const Path& path : named.others) {
    if (!file_stamp(path)) {
      search_named_folder(path, command, depth);
    } else if ((!is_system_path(path) || is_below(path, command.base)) && data_.insert(path).second) {
      new_.push_back(path);
    }
  }
}

void Candidates::search_beside(const Path& code) {
  const Path folder = code.parent_path();
  search(folder, code.extension() == ".py" ? 3 : 1);
  if (folder.filename() != "bin") return;
  const Path prefix = folder.parent_path();
  const bool is_python_environment = path_exists(prefix / "pyvenv.cfg") || path_exists(prefix / "conda-meta");
  search(prefix / "lib", is_python_environment ? deep : 1);
}

void Candidates::search_named_folder(const Path& folder, const Command& command, size_t depth) {
  // A folder above the project's, such as / or the home, is named for other reasons than its code.
  if (!is_folder(folder) || is_system_path(folder) || folder == folder.root_path()) return;
  search(folder, is_below(command.base, folder) ? 1 : depth);
}

void Candidates::search(const Path& folder, size_t depth) {
  namespace fs = std::filesystem;
  std::deque<std::pair<Path, size_t>> waiting{{folder, depth}};
  for (size_t entries = 0; !waiting.empty(); waiting.pop_front()) {
    const auto [next, levels] = waiting.front();
    const auto [known, is_new] = searched_.try_emplace(next, levels);
    if (!is_new && (known->second >= levels || known->second > deep / 2)) continue;
    known->second = levels;
    if (next.filename() == ".git" || path_exists(layout::database(next))) continue;
    std::error_code error;
    for (fs::directory_iterator entry(next, error); entry != end(entry); entry.increment(error)) {
      if (++entries > most_entries_of_a_search) {
        unfinished_.push_back(folder);
        return;
      }
      if (!entry->is_directory(error)) {
        if (is_new && is_source(entry->path())) {
          sources_.push_back(entry->path());
        } else if (is_new && may_be_code(entry->path())) {
          new_.push_back(entry->path());
        } else if (is_new && depth == deep && data_.size() < most_settings && is_setting(entry->path()) &&
                   entry->is_regular_file(error)) {
          data_.insert(entry->path());
          new_.push_back(entry->path());
        }
      } else if (levels > 1) {
        // A link may lead in a circle, or to a whole other disk.
        waiting.emplace_back(entry->path(), entry->is_symlink(error) ? std::min<size_t>(levels - 1, 2) : levels - 1);
      }
    }
  }
}

Candidates::Named Candidates::closure_of(const Named& named) const {
  Named all = named;
  for (size_t i = 0; i < all.code.size(); ++i) {
    const auto next = followed_.find(all.code[i]);
    if (next == followed_.end()) continue;
    all.making = std::max(all.making, next->second.making);
    for (const Path& code : next->second.code) add_once(all.code, code);
  }
  return all;
}

const std::vector<Path>& Candidates::sources() {
  new_.insert(new_.end(), sources_.begin() + static_cast<std::ptrdiff_t>(offered_sources_), sources_.end());
  offered_sources_ = sources_.size();
  return sources_;
}

std::vector<Path> Candidates::take_appeared() {
  std::vector<Path> appeared = filtered(absent_, is_code);
  for (const Path& file : appeared) absent_.erase(file);
  return appeared;
}

bool Candidates::counts_as_code(const Path& file) const {
  return scripts_.contains(file) || (offered_sources_ > 0 && is_source(file)) || is_code(file);
}

}  // namespace furlong
