#include "base/embedded.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace furlong {

EmbeddedFiles embedded_schema();

namespace {

ExitStatus generate(const Arguments& arguments) {
  const size_t what =
      Node::of_text(arguments.operands.front(), Place::named("WHAT")).choice({"man", "bash", "zsh", "fish", "schema"});
  constexpr std::array writers{man_page, bash_completion, zsh_completion, fish_completion};
  print(what < writers.size() ? writers[what](all_commands()) : std::string(embedded_schema().front().content));
  return ExitStatus::fine;
}

}  // namespace

Subcommand generate_command() {
  return {"generate",
          "WHAT",
          "Print the man page, a shell's completions or the campaign file's schema",
          "WHAT is man, bash, zsh, fish or schema. The packages install all of them.",
          {},
          {"furlong generate bash > ~/.local/share/bash-completion/completions/furlong",
           "furlong generate schema > furlong.schema.json"},
          generate};
}

}  // namespace furlong
