#include "builds/builds.hpp"

#include "base/hash.hpp"
#include "base/redaction.hpp"
#include "builds/build_inputs.hpp"
#include "executor/host.hpp"
#include "model/layout.hpp"
#include "process/digests.hpp"
#include "process/interrupt.hpp"
#include "revisions/checkout.hpp"

namespace furlong {
namespace {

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

std::string products_of(const Builds::Build& build) {
  const Path& given = build.revision->finished_build;
  std::string products;
  if (given.empty()) {
    products = build.slot.identity();
  } else {
    for (const Path& file : programs_in(given)) products += declared_digest(file);
  }
  return digest(given.string() + products).substr(0, 16);
}

Surroundings surroundings_of(const Builds::Build& build) {
  return {build.slot.folder, {}, &*build.command, describe_fully(*build.command)};
}

bool is_of_environment(const WatchedFiles::value_type& change) {
  using enum WatchedFile::Kind;
  return change.second.kind == variable || change.second.kind == program || change.second.kind == image;
}

void repeat_warnings(const Builds::Build& build, Progress& progress) {
  const std::string warnings = read_if_possible(build.slot.warnings());
  for (const std::string_view line : split(warnings, '\n')) {
    if (!line.empty()) progress.warn(fmt::format("{}: {}", build.label, line));
  }
}

std::string warnings_about(const Strings& pointers, const Strings& survivors, const Strings& installed) {
  std::string lines;
  if (!pointers.empty()) {
    lines += fmt::format(
        "its checkout has only a Git LFS pointer for {}, where the working tree has content; get the "
        "objects with 'git lfs fetch --all', and pass --rebuild\n",
        join_some(pointers));
  }
  if (!survivors.empty()) {
    lines += fmt::format(
        "the build did not make {}, so the working tree's untracked copy is used; if that is left over "
        "from an old build, remove it or have git ignore it\n",
        join_some(survivors));
  }
  if (!installed.empty()) {
    lines += fmt::format(
        "the build wrote {} outside its checkout, so both sides may use whichever was built last; install "
        "to {{build}} or below the checkout, and run from there\n",
        join_some(installed, 5));
  }
  return lines;
}

void refuse_stand_ins(const Builds::Build& build, const Strings& names) {
  if (names.empty()) return;
  fail(
      "the build for {} would take {} as it is, which is uncommitted and may be left over from an old build; remove it "
      "or "
      "have git ignore it, or commit it if it is a source",
      build.label, join_some(names));
}

/// With one target folder for all projects, as many users of Cargo have, every revision would run the last one built.
void part_target_folder(Command& command, const Path& checkout) {
  const std::string name = "CARGO_TARGET_DIR";
  const bool is_declared = std::ranges::count(command.env, name, &Command::Variable::name) > 0;
  if (!environment().get(name).starts_with('/') || is_declared || !command.wrapper.empty()) return;
  command.env.push_back({name, Template::literal(checkout / "target")});
}

bool compares_revisions(const Benchmark& benchmark) {
  return std::ranges::any_of(benchmark.axes, [&](const Axis& axis) {
    return axis.holds_revisions() && contains(benchmark.compare, axis.name);
  });
}

}  // namespace

Builds::Builds(Campaign& campaign, Path results, PathNames names)
    : results_(std::move(results)), names_(std::move(names)) {
  for (Benchmark& benchmark : campaign.benchmarks) {
    for (Axis& axis : benchmark.axes) {
      if (!axis.holds_revisions()) continue;
      if (!repository_) repository_.emplace(benchmark.folder, campaign.file);
      for (AxisValue& value : axis.values) {
        Revision& revision = *value.revision;
        if (revision.commit.empty()) revision.commit = repository_->commit_of(revision.ref, revision.place);
        if (revision.content.empty()) revision.content = repository_->content_of(revision.commit);
        if (revision.label.empty()) revision.label = revision.commit;
        value.fields.set("commit", revision.commit);
      }
    }
  }
}

std::string Builds::key_of(const Cell& cell) const {
  const Revision* revision = cell.revision();
  if (revision == nullptr && !cell.benchmark().commands.build) return {};
  Strings parts;
  if (revision != nullptr) parts = {revision->content, revision->finished_build, repository_->subfolder()};
  if (cell.benchmark().commands.build && (revision == nullptr || revision->finished_build.empty())) {
    parts.push_back(describe_fully(*cell.commands(Cell::Paths::portable).build));
    if (revision != nullptr) parts.emplace_back();  // the keys of stored builds have such a part
  }
  return digest(join(parts, "\x1f")).substr(0, 12);
}

void Builds::keep_folders_private() const {
  for (const Build& build : builds_) {
    if (build.revision != nullptr || build.has_own_folder) keep_folder_private(build.folder, "{build}");
    if (build.revision != nullptr) keep_folder_private(build.slot.source(), "{source}");
  }
}

void Builds::add(const Cell& cell, const Commands& commands, bool wanted) {
  const std::string key = key_of(cell);
  if (key.empty()) return;
  const auto [entry, is_new] = by_key_.try_emplace(key, builds_.size());
  if (!is_new) {
    builds_[entry->second].wanted |= wanted;
    return;
  }
  Build& build = builds_.emplace_back(Build{.command = commands.build,
                                            .log = layout::build_log(results_, key),
                                            .label = cell.label(),
                                            .revision = cell.revision(),
                                            .base = cell.benchmark().folder,
                                            .wanted = wanted,
                                            .key = key});
  if (build.revision != nullptr) {
    build.is_given = build.command && !build.revision->finished_build.empty();
    if (build.is_given) build.command.reset();
    choose_slot(build);
    build.products = products_of(build);
    return;
  }
  build.command->base = build.base;
  build.has_own_folder = build.command->uses("build");
  build.folder = layout::builds(results_) / key;
  build.command = build.command->bind(placeholders(cell));
  if (build.has_own_folder) return;
  build.folder = build.command->folder();
  if (const auto [other, is_alone] = in_place_.try_emplace(build.folder, entry->second); !is_alone) {
    fail(build.command->script.place(),
         "the builds for '{}' and '{}' differ but share a folder, so one would overwrite the other; make them write to "
         "{{build}}, and run the program from there",
         builds_[other->second].label, cell.label());
  }
}

void Builds::place(Build& build, const std::optional<Command>& command, const BuildSlot& slot) const {
  build.slot = slot;
  build.base = absolute_path(slot.source() / repository_->subfolder());
  build.folder = build.revision->finished_build.empty() ? build.base : build.revision->finished_build;
  build.command = command;
  if (!command) return;
  build.command->base = build.base;
  build.command->needs_base = true;
  part_target_folder(*build.command, slot.source());
  build.has_own_folder = command->uses("build");
  build.command = build.command->bind(Keys{{"source", slot.source()}, {"build", slot.build()}});
  build.folder = build.has_own_folder ? slot.build() : build.command->folder();
}

WatchedFiles Builds::changes_since(const Build& build) {
  return build.command ? check_.changes(load_build_inputs(build.slot.inputs()), "", surroundings_of(build))
                       : WatchedFiles{};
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
    if (other.revision == nullptr || !other.revision->uncommitted.empty() || !other.slot.is_finished()) continue;
    evidence.other_checkout = other.slot.source();
    const std::string names = read_if_possible(other.slot.made());
    for (const std::string_view name : split(names, '\0')) evidence.made_there.emplace(name);
    break;
  }
  return evidence;
}

Strings Builds::differences_of(const Build& build) const {
  const auto first = std::ranges::find_if(
      builds_, [](const Build& other) { return other.revision != nullptr && !other.revision->stored_runs_only; });
  if (first == builds_.end() || first->revision->commit == build.revision->commit) return {};
  return repository_->git().list(
      {"diff-tree", "-r", "--name-only", "-z", first->revision->commit, build.revision->commit});
}

bool Builds::check_out_and_build(Build& build, Progress& progress) {
  progress.working_on("checkout for " + build.label);
  const Path source = build.slot.source();
  const Strings pointers = check_out(repository_->git(), build.revision->commit, source);
  Leftovers leftovers(source, build.revision->uncommitted, evidence_of_products(), build.command.has_value());
  date_as_edited(source, differences_of(build));
  if (!leftovers.removed().empty()) {
    progress.note(fmt::format("{} starts without {} of an earlier build: {}", build.label,
                              counted(leftovers.removed().size(), "leftover"), join_some(leftovers.removed(), 5)));
  }
  make_folders(build.base);  // the revision may be older than the campaign's folder
  Strings installed;
  Strings unused;
  if (build.command) {
    const CheckoutFiles before = files_of_checkout(source);
    BuildInputs inputs(PathNames().in_slot(build.slot.folder), *build.command);
    run_build_command(build, "build for " + build.label, inputs, progress);
    const Strings restored = leftovers.restore_missing();
    unused = leftovers.stand_ins(restored);
    refuse_stand_ins(build,
                     filtered(unused, [&](const std::string& name) { return inputs.may_have_wanted(source / name); }));
    if (!restored.empty() && !build.failure.empty()) {
      build.failure.clear();
      run_build_command(build, "build for " + build.label + " with the leftovers that it did not make", inputs,
                        progress);
      refuse_stand_ins(
          build, filtered(unused, [&](const std::string& name) { return inputs.may_have_wanted(source / name); }));
    }
    std::string made;
    for (const std::string& name : files_of_checkout(source)) {
      if (!before.contains(name)) made += name + '\0';
    }
    write_file(build.slot.made(), made);
    installed = filtered(inputs.products(), [&, own = real_path(build.slot.folder)](const std::string& file) {
      return !is_below(file, own.native()) && is_program_or_library(file);
    });
    save_build_inputs(build.slot.inputs(), inputs.observation());
  } else {
    leftovers.restore_missing();
    if (build.is_given) unused = leftovers.programs();
  }
  write_file(build.slot.warnings(), warnings_about(pointers, unused, installed));
  return leftovers.were_replaced();
}

bool Builds::reuse(Build& build, Progress& progress, Rebuild rebuild) {
  if (rebuild == Rebuild::all || !build.slot.is_finished()) return false;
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
  if (reuse(build, progress, rebuild)) {
    if (!path_exists(build.log)) copy_build_log(build.slot.log(), build.log);
    build.slot.note_as_latest(build.key);
    repeat_warnings(build, progress);
    return;
  }
  if (rebuild == Rebuild::none && build.command) {
    fail("there is no cached build for {}; leave out --skip-build to make it", build.label);
  }
  if (build.command && !build.why_again.empty())
    progress.note(fmt::format("building {} again, as {} changed", build.label, join_some(build.why_again, 3)));
  const BuildSlot::Past past = build.slot.past();
  build.slot.clear();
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
    build.slot.note_as_latest(build.key);
    repeat_warnings(build, progress);
    return;
  }
  build.slot.clear();
  if (build.revision->must_build) {
    fail("{} does not build, so there is nothing to compare with: {}", build.label, build.failure);
  }
}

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

void Builds::keep_for_jobs() const {
  if (repository_) repository_->cache().add_user(results_);
}

void Builds::run(Progress& progress, Rebuild rebuild, const Strings& rebuilt) {
  for (Build& build : builds_) {
    if (!build.wanted) continue;
    throw_if_interrupted();
    if (build.revision != nullptr) {
      make_revision(build, progress, contains(rebuilt, build.revision->commit) ? Rebuild::missing : rebuild);
      build.products = products_of(build);
    } else {
      make_in_working_tree(build, progress);
    }
  }
}

const Builds::Build* Builds::of(const Cell& cell) const {
  const auto found = by_key_.find(key_of(cell));
  return found == by_key_.end() ? nullptr : &builds_[found->second];
}

Keys Builds::placeholders(const Cell& cell) const {
  const Build* build = of(cell);
  return {{"build", build != nullptr ? build->folder : cell.benchmark().folder},
          {"source", cell.revision() != nullptr ? build->slot.source() : cell.benchmark().source}};
}

Commands Builds::placed(const Cell& cell, const Commands& commands) const {
  const Keys values = placeholders(cell);
  const Path& base = cell.revision() != nullptr ? of(cell)->base : cell.benchmark().folder;
  return commands.transformed([&](const Command& command) {
    // What runs once for several revisions belongs to none of them.
    if (commands.is_for_whole_group(command) && compares_revisions(cell.benchmark())) {
      return command.bind(values.with({{"source", cell.benchmark().source}}));
    }
    Command moved = command.bind(values);
    moved.base = base;
    moved.needs_base = cell.revision() != nullptr;
    if (cell.revision() != nullptr) part_target_folder(moved, of(cell)->slot.source());
    return moved;
  });
}

}  // namespace furlong
