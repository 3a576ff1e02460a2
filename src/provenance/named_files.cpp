#include "provenance/named_files.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <set>

#include "process/process_spec.hpp"
#include "process/trace.hpp"
#include "provenance/images.hpp"
#include "provenance/places.hpp"
#include "provenance/programs.hpp"

namespace furlong {
namespace {

constexpr int64_t largest_script = int64_t{1} << 20U;
constexpr size_t most_scripts = 100;

/// Runs of the characters that paths are usually made of, in a script of any language.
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

std::string whole_text(const Command& command) {
  const std::string script = command.script.text();
  return command.prefix.empty() || command.is_wrapped() ? script : command.prefix.text() + '\n' + script;
}

class NameReader {
 public:
  NameReader(Named& named, const Command& command) : named_(named), command_(command), folder_(command.folder()) {}

  void read(const std::string& text, const Path& script) {
    for (Strings words : simple_commands(text)) {
      std::erase_if(words, [&, is_first = true](const std::string& word) mutable {
        return is_first = is_first && is_assignment(word);
      });
      if (!words.empty())
        read_command(mapped(words, [&](const std::string& word) { return expanded(word, command_); }));
    }
    std::set<std::string> names = path_like_runs(text);
    for (std::string& word : path_words(text)) names.insert(std::move(word));
    for (const std::string& name : names) {
      add(folder_ / name);
      if (name.find_first_of("$~") != name.npos) add(folder_ / expanded(name, command_));
      if (script.extension() == ".py") follow(script.parent_path() / (replace_all(name, ".", "/") + ".py"));
      if (script.empty() && has_text(name, "*") && !has_text(name, "**"))
        std::ranges::for_each(find_files(folder_, name), [&](const Path& file) { add(file); });
    }
  }

 private:
  void read_command(const Strings& words) {
    if (!command_.is_wrapped()) {
      for (const std::string& image : images_in(words, folder_)) add_once(named_.images, image);
      if (const Path program = find_program(words[0], command_); file_stamp(program)) {
        if (!has_text(words[0], "/")) add_once(named_.programs, words[0]);
        add(program);
      }
    }
    auto word = words[0] == "." || words[0] == "source" ? words.begin() : std::ranges::find_if(words, is_interpreter);
    if (word == words.end()) return;
    word = std::find_if(word + 1, words.end(), [](const std::string& each) { return !each.starts_with('-'); });
    if (word != words.end()) follow(folder_ / *word);
  }

  void add(const Path& file) {
    const std::optional<FileStamp> stamp = file_stamp(file);
    if (!stamp) return;
    named_.files.emplace(absolute_path(file), *stamp);
    if (access(file.c_str(), X_OK) == 0 && !is_system_path(file.native())) follow(file);
  }

  void follow(const Path& script) {
    const std::optional<FileStamp> stamp = file_stamp(script);
    if (!stamp || followed_.size() == most_scripts || !followed_.insert(absolute_path(script)).second) return;
    named_.files.emplace(absolute_path(script), *stamp);
    const std::string text = stamp->size <= largest_script ? read_if_possible(script) : "";
    if (!contains(text, '\0')) read(text, script);
  }

  Named& named_;
  const Command& command_;
  Path folder_;
  std::set<Path> followed_;
};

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

void Named::add(const Command& command) {
  NameReader(*this, command).read(whole_text(command), {});
  if (command.is_wrapped() && command.wrappers.front().program == "apptainer")
    add_once(images, image_at(command.base / command.wrappers.front().target.text()));
}

std::string why_untraced(const Command& command) {
  if (command.is_wrapped()) return "behind " + command.wrapper();
  if (!why_not_traced().empty()) return "as " + why_not_traced() + ',';
  for (const Strings& words : simple_commands(whole_text(command))) {
    if (starts_container(words)) return "in a container";
    struct stat program{};
    if (geteuid() != 0 && stat(find_program(words[0], command).c_str(), &program) == 0 &&
        (program.st_mode & S_ISUID) != 0)
      return "behind " + words[0];
  }
  return {};
}

std::string fixed_rule(const std::string& why) {
  return why + " only the files that the command names are watched, with its image; list others under 'depends'";
}

bool may_be_traced(const Command& command) { return why_untraced(command).empty(); }

}  // namespace furlong
