#include "shell/wrappers.hpp"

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

Strings Wrapper::words() const {
  const std::string name = target.text();
  if (name.empty() || name.starts_with('-')) {
    fail(target.place(), "'{}' cannot be what {} enters; give its name", name, program);
  }
  Strings all = words_of(prefix);
  append(all, entering_words(program, name));
  append(all, words_of(options));
  if (program != "toolbox") all.push_back(name);
  return all;
}

Strings words_behind(std::span<const Wrapper> wrappers, Strings words, const std::string& folder) {
  for (const Wrapper& wrapper : wrappers | std::views::reverse) {
    Strings outer;
    if (&wrapper != &wrappers.front() && !folder.empty()) outer = {"sh", "-c", R"(cd "$0" 2>&-; exec "$@")", folder};
    append(outer, wrapper.words());
    // ssh hands its words to a shell.
    append(outer, wrapper.is_host() ? mapped(words, shell_quote) : words);
    words = std::move(outer);
  }
  return words;
}

std::string label_of(std::span<const Wrapper> wrappers) {
  return join(mapped(wrappers | std::views::reverse, &Wrapper::label), " on ");
}

Wrappers way_to_machine(Wrappers wrappers) {
  while (!wrappers.empty() && !wrappers.back().is_host()) wrappers.pop_back();
  return wrappers;
}

}  // namespace furlong
