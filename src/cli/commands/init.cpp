#include <fcntl.h>

#include "base/embedded.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "workflows/init/recipe.hpp"

namespace furlong {

EmbeddedFiles embedded_examples();

namespace {

Strings example_names() {
  Strings names;
  for (const EmbeddedFile& file : embedded_examples()) names.emplace_back(file.name);
  return names;
}

Strings kind_names() {
  return mapped(project_kinds(), [](const ProjectKind& kind) { return lower(kind.name); });
}

std::string_view example_named(const std::string& name) {
  const auto kind = std::ranges::find(project_kinds(), name, [](const ProjectKind& each) { return lower(each.name); });
  if (kind != project_kinds().end())
    fail("this folder has no {}; start in the root of the {} project", kind->manifests.front(), kind->name);
  const EmbeddedFiles examples = embedded_examples();
  const auto example = std::ranges::find(examples, name, &EmbeddedFile::name);
  if (example == examples.end()) {
    fail("there is no example '{}'; the kinds of project are {}, and the examples are: {}", name, join(kind_names()),
         join(example_names()));
  }
  return example->content;
}

ExitStatus init(const Arguments& arguments) {
  const std::string name = arguments.operands.empty() ? "" : arguments.operands.front();
  const std::optional<ProjectCampaign> own = project_campaign(".", name);
  const std::string_view text = own ? own->text : example_named(name.empty() ? "starter" : name);
  const Path file = "furlong.yaml";
  if (path_exists(file)) {
    fail("furlong.yaml exists already, and was left as it is; move it away, or use another folder");
  }
  Descriptor::open(file, O_WRONLY | O_CREAT | O_EXCL).write(text, file.native());
  tell_line(own ? "wrote furlong.yaml " + own->summary + ". After an edit, 'furlong diff' says what it changed"
                : "wrote furlong.yaml; 'furlong plan' shows what it would run, and 'furlong run' runs it");
  return ExitStatus::fine;
}

}  // namespace

Subcommand init_command() {
  return {
      "init",
      "[KIND|EXAMPLE]",
      "Write a commented furlong.yaml to start from",
      "In the root of a project, the campaign measures its benchmarks, or else its tests or its program, for 'furlong "
      "diff'. Elsewhere it is the example 'starter'. This command never overwrites a file. The kinds of project are: " +
          join(kind_names()) + ". The examples are: " + join(example_names()) + '.',
      {},
      {"furlong init", "furlong init cmake", "furlong init llama-sweep"},
      init};
}

}  // namespace furlong
