// `diff --incremental`: the last head's checkout gets the edits, and the build tool does the rest.

#include "builds/build_command.hpp"
#include "builds/own_folders.hpp"
#include "revisions/checkout.hpp"

namespace furlong {
namespace {

/// Those of the changed files that the checkout is to get. Absent if one may be an old product that no build replaces.
std::optional<Strings> edits_among(const Strings& changed, const Revision& revision, const CheckoutFiles& made,
                                   const Path& work_tree) {
  Strings edits;
  for (const std::string& name : changed) {
    const bool is_uncommitted = contains(revision.uncommitted, name);
    if (is_uncommitted && is_bookkeeping(name, work_tree)) continue;
    if (is_uncommitted && is_compiled(work_tree / name)) {
      if (made.contains(name)) continue;
      return std::nullopt;
    }
    edits.push_back(name);
  }
  return edits;
}

/// All are newer than any product. What was made by hand, and is uncommitted, comes before the sources that it is of.
void date_in_order(const Path& checkout, const Strings& edits, const Strings& uncommitted, const Path& work_tree) {
  Strings ordered = edits;
  std::ranges::stable_sort(ordered, {}, [&](const std::string& name) {
    return std::pair(!contains(uncommitted, name), file_stamp(work_tree / name).value_or(FileStamp{}).modified_ns);
  });
  for (const std::string& name : ordered) {
    if (file_stamp(checkout / name) && !std::filesystem::is_symlink(checkout / name))
      std::filesystem::last_write_time(checkout / name, std::filesystem::file_time_type::clock::now());
  }
}

}  // namespace

void Builds::take_slot_of_last_head(Build& build, const Command& command) {
  const std::optional<BuildSlot> slot = BuildSlot::of_last_head(repository_->cache(), build.line);
  if (build.is_cached || !slot || !slot->is_numbered() || slot->is_used_by_another()) return;
  const auto has_it = [&](const Build& other) { return &other != &build && other.slot.folder == slot->folder; };
  if (std::ranges::any_of(builds_, has_it) || !(slot->can_go_on() || slot->is_incremental())) return;
  place(build, command, *slot);
  build.is_in_place = true;
  build.why_again.clear();
}

bool Builds::update_in_place(Build& build, Progress& progress, Rebuild rebuild) {
  const BuildSlot& slot = build.slot;
  if (slot.is_used_by_another()) fail("another furlong has just taken the last checkout of {}; try again", build.label);
  if (!slot.can_go_on() || !build.command) return false;
  const Git& git = repository_->git();
  const Observation earlier = build.stored_inputs();
  const WatchedFiles changes = changes_since(build);
  const BuildSlot::Wear wear = slot.wear();
  build.why_again = shown_names(unnoticed_among(changes, slot.inputs()));
  append(build.why_again, wear.changed);
  if (!build.why_again.empty()) return false;

  const CheckoutFiles made = slot.files_made();
  const std::optional<Strings> changed = plain_changes_to(git, build.revision->checked_out(), slot.source());
  const std::optional<Strings> edits =
      changed ? edits_among(*changed, *build.revision, made, git.work_tree()) : std::nullopt;
  if (!edits) {
    progress.note(
        fmt::format("building {} afresh, as a submodule, a large file, an attribute or an uncommitted object changed",
                    build.label));
    return false;
  }
  std::ranges::for_each(wear.added, remove_tree);
  fill_own_cache(slot);
  if (slot.is_finished() && edits->empty() && (changes.empty() || rebuild == Rebuild::none) && slot.is_incremental())
    return true;
  if (rebuild == Rebuild::none) return false;

  slot.begin_in_place();
  move_checkout(git, build.revision->checked_out(), slot.source(), *edits);
  make_folders(build.base);
  date_in_order(slot.source(), *edits, build.revision->uncommitted, git.work_tree());
  CheckoutFiles before = files_of_checkout(slot.source());
  std::erase_if(before, [&](const std::string& name) { return made.contains(name); });
  BuildInputs inputs(PathNames().in_slot(slot.folder), *build.command);
  run_build_command(build, "incremental build for " + build.label, inputs, progress);
  tell_what_it_lacked(build, inputs);
  record_build(slot, inputs, with_earlier_inputs(inputs.observation(), earlier, changes), before);
  if (build.failure.empty()) {
    slot.finish(false, {});
  } else {
    slot.note_as_failed();
  }
  return true;
}

}  // namespace furlong
