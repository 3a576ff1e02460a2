#include "builds/build_command.hpp"

#include "executor/host.hpp"
#include "process/interrupt.hpp"

namespace furlong {

void run_build_command(Builds::Build& build, const std::string& label, BuildInputs& inputs, Progress& progress) {
  progress.note(fmt::format("running the {} (log: {})", label, short_path(build.log)));
  progress.working_on(label);
  make_folders(build.log.parent_path());
  if (build.has_own_folder) make_folders(build.folder);
  const Outcome outcome =
      Launcher().run_to_its_end(process_spec_of(*build.command), {.output = build.log,
                                                                  .error = build.log,
                                                                  .timeout = build.command->timeout,
                                                                  .output_limit = RunSettings().output_limit,
                                                                  .is_traced = may_be_traced(*build.command),
                                                                  .tick = [&] { progress.tick(); }});
  // A compiler's error stands above the complaints of each level of make.
  if (!outcome.succeeded()) build.failure = failure_note("the build", outcome, build.log, 20);
  if (std::error_code ignored; std::filesystem::is_empty(build.log, ignored)) remove_tree(build.log.parent_path());
  fail_on_survivor(outcome);
  if (outcome.cancelled()) throw Interrupted();
  inputs.add(outcome.trace ? &*outcome.trace : nullptr);
}

Surroundings surroundings_of(const Builds::Build& build) {
  return {build.slot.folder, {}, &*build.command, describe_fully(*build.command)};
}

bool is_of_environment(const WatchedFiles::value_type& change) {
  using enum WatchedFile::Kind;
  return change.second.kind == variable || change.second.kind == program || change.second.kind == image;
}

}  // namespace furlong
