#include "builds/finished_builds.hpp"

#include "builds/slot.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

int64_t date_of(const Path& file) { return file_stamp(file).value_or(FileStamp{}).modified_ns; }

/// Of its newest program or library; 0 without one.
int64_t date_of_build(const Path& folder) {
  int64_t newest = 0;
  for (const Path& program : programs_in(folder)) newest = std::max(newest, date_of(program));
  return newest;
}

bool was_configured_for(const Path& build, const Path& work_tree) {
  const std::string cache = read_if_possible(build / "CMakeCache.txt");
  const std::string setting = "\nCMAKE_HOME_DIRECTORY:INTERNAL=" + work_tree.string();
  return has_text(cache, setting + '\n') || has_text(cache, setting + '/');
}

/// The files of the working tree that tell the sides apart, other than those of the builds themselves.
std::vector<Path> edited_files(const Repository& repository, const Revision& base, const Revision& head) {
  const Git& git = repository.git();
  std::vector<Path> files;
  const std::string names = git.ask({"diff-tree", "-r", "-z", "--name-only", base.commit, head.commit}).output;
  for (const std::string_view name : split(names, '\0')) {
    const Path file = git.work_tree() / name;
    if (repository.is_campaign_file(file) || is_prose(file.filename().native())) continue;
    const auto is_built = [&](const Path& build) {
      return !build.empty() && build != git.work_tree() && file.native().starts_with((build / "").native());
    };
    if (file_stamp(file) && !is_built(base.finished_build) && !is_built(head.finished_build)) files.push_back(file);
  }
  return files;
}

}  // namespace

void check_finished_builds(const Repository& repository, const Revision& base, const Revision& head) {
  if (base.finished_build.empty() && head.finished_build.empty()) return;
  if (base.finished_build == head.finished_build) {
    fail("--baseline-dir and --branch-dir are the same folder, so both sides would run one build; give each its own");
  }
  const int64_t head_built = head.finished_build.empty() ? 0 : date_of_build(head.finished_build);
  const bool base_is_of_work_tree =
      !base.finished_build.empty() && was_configured_for(base.finished_build, repository.git().work_tree());
  const int64_t base_built = base_is_of_work_tree ? date_of_build(base.finished_build) : 0;
  Strings missed_by_head;
  Strings seen_by_base;
  for (const Path& file : edited_files(repository, base, head)) {
    if (head.is_working_tree && head_built != 0 && date_of(file) > head_built)
      missed_by_head.push_back(short_path(file));
    if (date_of(file) < base_built) seen_by_base.push_back(short_path(file));
  }
  if (!missed_by_head.empty()) {
    fail(
        "--branch-dir: {} was built before the last edit of {}, so it may hold old code; build it again, or touch its "
        "program if that edit does not concern it",
        short_path(head.finished_build), join_some(missed_by_head));
  }
  if (!seen_by_base.empty()) {
    fail(
        "--baseline-dir: {} was built from the working tree after the edit of {}, so it may hold head's code; leave "
        "out the flag to have base built",
        short_path(base.finished_build), join_some(seen_by_base));
  }
}

}  // namespace furlong
