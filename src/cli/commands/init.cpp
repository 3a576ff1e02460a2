#include <fcntl.h>

#include "base/embedded.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace furlong {

EmbeddedFiles embedded_examples();

namespace {

Strings example_names() {
  Strings names;
  for (const EmbeddedFile& file : embedded_examples()) names.emplace_back(file.name);
  return names;
}

ExitStatus init(const Arguments& arguments) {
  const std::string name = arguments.operands.empty() ? "starter" : arguments.operands.front();
  const EmbeddedFiles examples = embedded_examples();
  const auto example = std::ranges::find(examples, name, &EmbeddedFile::name);
  if (example == examples.end()) fail("there is no example '{}'; the examples are: {}", name, join(example_names()));
  const Path file = "furlong.yaml";
  if (path_exists(file)) {
    fail("furlong.yaml exists already, and was left as it is; move it away, or use another folder");
  }
  Descriptor::open(file, O_WRONLY | O_CREAT | O_EXCL).write(example->content, file.native());
  tell_line("wrote furlong.yaml; 'furlong plan' shows what it would run, and 'furlong run' runs it");
  return ExitStatus::fine;
}

}  // namespace

Subcommand init_command() {
  return {"init",
          "[EXAMPLE]",
          "Write a commented furlong.yaml to start from",
          "This command never overwrites a file. The examples are: " + join(example_names()) + '.',
          {},
          {"furlong init", "furlong init llama-sweep"},
          init};
}

}  // namespace furlong
