#include "builds/build_command.hpp"

namespace furlong {

void Builds::make_in_working_tree(Build& build, Progress& progress) {
  const std::string label = builds_.size() > 1 ? "build for " + build.label : "build";
  const Path record = build.folder.native() + ".inputs";
  Observation earlier = build.has_own_folder && is_folder(build.folder) ? load_build_inputs(record) : Observation{};
  const WatchedFiles changes = FileCheck(names_).changes(earlier, "", surroundings_of(build));
  if (const WatchedFiles unnoticed = unnoticed_among(changes, record); !unnoticed.empty()) {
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
  if (build.has_own_folder) save_build_inputs(record, with_earlier_inputs(build.inputs, earlier, changes));
}

}  // namespace furlong
