#include "builds/build_command.hpp"

#include "executor/host.hpp"
#include "process/digests.hpp"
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

WatchedFiles unnoticed_among(const WatchedFiles& changes, const Path& record) {
  WatchedFiles unnoticed;
  std::ranges::copy_if(changes, std::inserter(unnoticed, unnoticed.end()), [&](const auto& change) {
    const std::optional<FileStamp> stamp = change.first.starts_with('/') ? file_stamp(change.first) : std::nullopt;
    return is_of_environment(change) ||
           (stamp && (stamp->modified_ns < file_stamp(record)->modified_ns || is_program_or_library(change.first)));
  });
  return unnoticed;
}

Observation with_earlier_inputs(const Observation& inputs, const Observation& earlier, const WatchedFiles& changes) {
  WatchedFiles all = *inputs.files;
  for (const auto& entry : earlier.files ? *earlier.files : WatchedFiles{}) {
    if (entry.second.kind != WatchedFile::Kind::variable && !changes.contains(entry.first)) all.insert(entry);
  }
  std::erase_if(all, [](const auto& entry) { return is_below(entry.first, PathNames::of_results); });
  return {inputs.method, std::make_shared<const WatchedFiles>(std::move(all))};
}

void record_build(const BuildSlot& slot, const BuildInputs& inputs, const Observation& used,
                  const CheckoutFiles& before) {
  write_file(slot.made(), as_records(filtered(files_of_checkout(slot.source()),
                                              [&](const std::string& name) { return !before.contains(name); })));
  WatchedFiles installed = files_listed_in(slot.installed());
  const Path own = real_path(slot.folder);
  for (const std::string& file : inputs.written()) {
    if (!is_below(file, own.native()) && file_stamp(file)) installed[file].digest = content_digest(file);
  }
  write_file(slot.installed(), files_to_text(installed));
  save_build_inputs(slot.inputs(), used);
}

}  // namespace furlong
