// The builds of revisions: which cached one will do, and how a new one is made.

#include "builds/build_command.hpp"
#include "builds/own_folders.hpp"
#include "process/interrupt.hpp"
#include "revisions/checkout.hpp"

namespace furlong {
namespace {

Descriptor wait_for_slot(const Builds::Build& build, Progress& progress) {
  Descriptor lock = build.slot.try_to_lock();
  if (!lock) progress.note("waiting for another furlong that is building " + build.label);
  for (; !lock; lock = build.slot.try_to_lock()) {
    wait_for(-1, 0.2);
    throw_if_interrupted();
  }
  return lock;
}

void copy_build_log(const Path& from, const Path& to) {
  if (!path_exists(from)) return;
  make_folders(to.parent_path());
  std::filesystem::copy_file(from, to, std::filesystem::copy_options::overwrite_existing);
}

const std::string only_a_pointer =
    "is only a Git LFS pointer there, while the working tree has its content; get the objects with 'git lfs fetch "
    "--all', and pass --rebuild";
const std::string not_built =
    "is uncommitted, and no build made it, so it may be left over from an old one; remove it or have git ignore it, or "
    "commit it if it is a source";

void refuse_stand_ins(const Builds::Build& build, const BuildInputs& inputs, Strings names) {
  std::erase_if(names, [&](const std::string& name) { return !inputs.may_have_wanted(build.slot.source() / name); });
  if (names.empty()) return;
  fail(
      "the build for {} would take {} as it is, which is uncommitted and may be left over from an old build; remove "
      "it or have git ignore it, or commit it if it is a source",
      build.label, join_some(names));
}

}  // namespace

WatchedFiles Builds::changes_since(const Build& build) {
  return build.command ? check_.changes(build.stored_inputs(), "", surroundings_of(build)) : WatchedFiles{};
}

/// The last one if it will do, or else another that will. A new one is taken where the old may be wanted again.
void Builds::choose_slot(Build& build) {
  const std::optional<Command> command = build.command;
  const BuildCache& cache = repository_->cache();
  std::optional<BuildSlot> free;
  for (int number = 0;; ++number) {
    const bool is_latest = number == 0;
    const BuildSlot slot =
        is_latest ? BuildSlot::latest(cache, build.key) : BuildSlot::numbered(cache, build.key, number);
    place(build, command, slot);
    if (slot.is_incremental()) continue;
    if (build.revision->any_build && slot.is_finished()) return;
    if (!slot.is_finished()) {
      if (!free && (slot.is_numbered() || !command)) free = slot;
      if (!is_latest && !slot.was_ever_used()) break;
      continue;
    }
    const WatchedFiles changes = changes_since(build);
    const bool is_busy = slot.is_used_by_another();
    const BuildSlot::Wear wear = is_busy ? slot.wear() : BuildSlot::Wear{};
    build.is_cached = slot.knows_its_files() && changes.empty() && wear.added.empty() && wear.changed.empty();
    if (build.is_cached) return;
    if (is_latest) build.why_again = shown_names(changes);
    if (!free && !is_busy && std::ranges::none_of(changes, is_of_environment)) free = slot;
  }
  place(build, command, *free);
}

Leftovers::Evidence Builds::evidence_of_products() const {
  Leftovers::Evidence evidence{repository_->git().work_tree()};
  for (const Build& other : builds_) {
    if (other.revision == nullptr || !other.slot.is_finished()) continue;
    if (other.revision->is_working_tree && !other.revision->uncommitted.empty()) continue;
    evidence.other_checkout = other.slot.source();
    evidence.made_there = other.slot.files_made();
    break;
  }
  return evidence;
}

void Builds::tell_what_it_lacked(Build& build, const BuildInputs& inputs) const {
  if (build.failure.empty()) return;
  Strings lacking = missed_among(repository_->ignored(), inputs.missed_in_checkout());
  std::erase_if(lacking, [&](const std::string& name) { return path_exists(build.slot.source() / name); });
  if (!lacking.empty()) build.failure += '\n' + advice_on_lacking(lacking);
}

bool Builds::check_out_and_build(Build& build, Progress& progress) {
  progress.working_on("checkout for " + build.label);
  const Path source = build.slot.source();
  const Strings pointers = check_out(repository_->git(), build.revision->checked_out(), source);
  Leftovers leftovers(source, build.revision->uncommitted, evidence_of_products(), build.command.has_value());
  date_as_edited(source, differences_of(build));
  if (!leftovers.removed().empty()) {
    progress.note(fmt::format("{} starts without {} of an earlier build: {}", build.label,
                              counted(leftovers.removed().size(), "leftover"), join_some(leftovers.removed(), 5)));
  }
  make_folders(build.base);  // the revision may be older than the campaign's folder
  fill_own_cache(build.slot);
  Strings unused;
  if (build.command) {
    const CheckoutFiles before = files_of_checkout(source);
    BuildInputs inputs(PathNames().in_slot(build.slot.folder), *build.command);
    run_build_command(build, "build for " + build.label, inputs, progress);
    for (const std::string& name : pointers) {
      if (inputs.may_have_wanted(source / name))
        fail("the build for {} uses {}, which {}", build.label, name, only_a_pointer);
    }
    const Strings restored = leftovers.restore_missing();
    unused = leftovers.stand_ins(restored);
    refuse_stand_ins(build, inputs, unused);
    if (!restored.empty() && !build.failure.empty()) {
      build.failure.clear();
      run_build_command(build, "build for " + build.label + " with the leftovers that it did not make", inputs,
                        progress);
      refuse_stand_ins(build, inputs, unused);
    }
    tell_what_it_lacked(build, inputs);
    record_build(build.slot, inputs, inputs.observation(), before);
  } else {
    leftovers.restore_missing();
    write_file(build.slot.installed(), "");
    if (build.is_given) unused = leftovers.programs();
  }
  WatchedFiles stand_ins;
  for (const std::string& name : pointers) stand_ins[name].digest = only_a_pointer;
  for (const std::string& name : unused) stand_ins[name].digest = not_built;
  write_file(build.slot.stand_ins(), files_to_text(stand_ins));
  return leftovers.were_replaced();
}

bool Builds::reuse(Build& build, Progress& progress, Rebuild rebuild) {
  if (rebuild == Rebuild::all || !build.slot.is_finished() || build.slot.is_incremental()) return false;
  const bool must_do = rebuild == Rebuild::none && build.command;
  const Strings changed = build.is_cached ? Strings{} : shown_names(changes_since(build));
  if (!must_do && (!changed.empty() || !build.slot.knows_its_files())) return false;
  if (!changed.empty()) {
    progress.warn(fmt::format("{} changed since the build for {}; leave out --skip-build to make it again",
                              join_some(changed, 3), build.label));
  }
  if (build.slot.is_used_by_another()) return true;
  const BuildSlot::Wear wear = build.slot.wear();
  if (must_do && !wear.changed.empty()) {
    fail("earlier runs have changed {} in the checkout of {}; leave out --skip-build to make it afresh",
         join_some(wear.changed, 3), build.label);
  }
  build.why_again = wear.changed;
  std::ranges::for_each(wear.added, remove_tree);
  return wear.changed.empty();
}

void Builds::make_revision(Build& build, Progress& progress, Rebuild rebuild) {
  const Descriptor lock = wait_for_slot(build, progress);
  build.slot.note_use();
  if (build.is_in_place && update_in_place(build, progress, rebuild)) return;
  if (!build.is_in_place && reuse(build, progress, rebuild)) {
    if (!path_exists(build.log)) copy_build_log(build.slot.log(), build.log);
    fill_own_cache(build.slot);
    build.slot.note_as_latest(build.key);
    return;
  }
  if (rebuild == Rebuild::none && build.command) {
    fail("there is no cached build for {}; leave out --skip-build to make it", build.label);
  }
  if (build.command && !build.why_again.empty())
    progress.note(fmt::format("building {} again, as {} changed", build.label, join_some(build.why_again, 3)));
  const BuildSlot::Past past = build.slot.past();
  build.slot.clear();
  if (build.is_in_place) build.slot.begin_in_place();
  bool replaced_leftovers = false;
  try {
    replaced_leftovers = check_out_and_build(build, progress);
  } catch (const std::exception&) {
    build.slot.clear();
    throw;
  }
  if (build.failure.empty()) {
    copy_build_log(build.log, build.slot.log());
    build.slot.finish(replaced_leftovers, past);
    if (!build.is_in_place) build.slot.note_as_latest(build.key);
    if (!build.line.empty()) build.slot.note_as_last_head(build.line);
    return;
  }
  build.slot.clear();
  if (build.revision->must_build) {
    throw NoBaseBuild(
        fmt::format("{} does not build, so there is nothing to compare with: {}", build.label, build.failure));
  }
}

Observation Builds::Build::stored_inputs() const { return command ? load_build_inputs(slot.inputs()) : Observation{}; }

}  // namespace furlong
