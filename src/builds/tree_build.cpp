#include "builds/build_command.hpp"

namespace furlong {

/// A build tool notices a source that is newer than its products, and little else. CMake even keeps its first flags.
void Builds::make_in_working_tree(Build& build, Progress& progress) {
  const std::string label = builds_.size() > 1 ? "build for " + build.label : "build";
  const Path record = build.folder.native() + ".inputs";
  Observation earlier = build.has_own_folder && is_folder(build.folder) ? load_build_inputs(record) : Observation{};
  const WatchedFiles changes = FileCheck(names_).changes(earlier, "", surroundings_of(build));
  WatchedFiles unnoticed;
  std::ranges::copy_if(changes, std::inserter(unnoticed, unnoticed.end()), [&](const auto& change) {
    const std::optional<FileStamp> stamp = change.first.starts_with('/') ? file_stamp(change.first) : std::nullopt;
    return is_of_environment(change) ||
           (stamp && (stamp->modified_ns < file_stamp(record)->modified_ns || is_program_or_library(change.first)));
  });
  if (!unnoticed.empty()) {
    progress.note(
        fmt::format("the {} starts in an empty folder, as {} changed", label, join_some(shown_names(unnoticed), 3)));
    remove_tree(build.folder);
    earlier = {};
  }
  if (build.has_own_folder && !earlier.files) {  // in case it is stopped
    BuildInputs unseen(names_, *build.command);
    unseen.add(nullptr);
    make_folders(build.folder);
    save_build_inputs(record, unseen.observation());
  }
  BuildInputs inputs(names_, *build.command);
  run_build_command(build, label, inputs, progress);
  build.inputs = inputs.observation();
  if (!build.has_own_folder) return;
  // A build that has little to do reads little.
  WatchedFiles all = *build.inputs.files;
  for (const auto& entry : earlier.files ? *earlier.files : WatchedFiles{}) {
    if (entry.second.kind != WatchedFile::Kind::variable && !changes.contains(entry.first)) all.insert(entry);
  }
  std::erase_if(all, [](const auto& entry) { return is_below(entry.first, PathNames::of_results); });
  save_build_inputs(record, {build.inputs.method, std::make_shared<const WatchedFiles>(std::move(all))});
}

}  // namespace furlong
