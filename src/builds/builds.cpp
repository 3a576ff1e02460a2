#include "builds/builds.hpp"

#include "base/hash.hpp"
#include "base/redaction.hpp"
#include "builds/own_folders.hpp"
#include "model/layout.hpp"
#include "process/digests.hpp"
#include "process/interrupt.hpp"
#include "process/wrapper.hpp"
#include "provenance/images.hpp"

namespace furlong {
namespace {

std::string products_of(const Builds::Build& build) {
  const Path& given = build.revision->finished_build;
  std::string products;
  if (given.empty()) {
    products = build.slot.identity();
  } else {
    for (const Path& file : programs_in(given)) products += declared_digest(file);
  }
  const bool is_in_place = given.empty() && build.slot.is_incremental();
  return (is_in_place ? Fingerprint::mark_of_incremental : "") + digest(given.string() + products).substr(0, 16);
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
      if (!overlay_ && !campaign.overlay.is_blank()) overlay_.emplace(*repository_, campaign.overlay);
      if (overlay_)
        benchmark.notes.push_back(
            fmt::format("Every revision has the working tree's {}.", join_some(campaign.overlay.texts(), 5)));
      for (AxisValue& value : axis.values) {
        Revision& revision = *value.revision;
        if (revision.commit.empty()) revision.commit = repository_->commit_of(revision.ref, revision.place);
        if (overlay_) lay_over(revision);
        if (revision.content.empty()) revision.content = repository_->content_of(revision.commit);
        if (revision.label.empty()) revision.label = revision.commit;
        value.fields.set("commit", revision.commit);
      }
    }
  }
}

void Builds::lay_over(Revision& revision) {
  revision.overlaid = overlay_->laid_over(revision.commit);
  const std::string content = repository_->content_of(revision.overlaid);
  if (revision.stored_runs_only && content != revision.content)
    fail("the stored runs of {} may not be of today's 'overlay'; measure that side without skipping it",
         short_hash(revision.commit));
  revision.content = content;
  for (const std::string& name : overlay_->untracked()) add_once(revision.uncommitted, name);
}

std::string Builds::key_of(const Cell& cell) const {
  const Revision* revision = cell.revision();
  if (revision == nullptr && !cell.benchmark().commands.build) return {};
  Strings parts;
  if (revision != nullptr) parts = {revision->content, revision->finished_build, repository_->subfolder()};
  if (cell.benchmark().commands.build && (revision == nullptr || revision->finished_build.empty())) {
    parts.push_back(describe_fully(*cell.commands(Cell::Paths::portable).build));
    if (revision != nullptr) parts.emplace_back();  // the keys of stored builds have such a part
    if (revision != nullptr && has_distant_image(*cell.benchmark().commands.build)) {
      const Command command = *cell.commands().build;
      const auto [image, is_new] = distant_images_.try_emplace(command.wrapper_words());
      if (is_new) image->second = Inside(command).image();
      parts.push_back(image->second);
    }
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
    const std::optional<Command> command = build.command;
    choose_slot(build);
    if (command && build.revision->is_head) {
      const std::string described = describe_fully(*cell.commands(Cell::Paths::portable).build);
      build.line =
          digest(join({repository_->git().work_tree(), repository_->subfolder(), described}, "\x1f")).substr(0, 12);
      if (build.revision->is_incremental) take_slot_of_last_head(build, *command);
    }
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
  give_own_folders(*build.command, slot);
  build.has_own_folder = command->uses("build");
  build.command = build.command->bind(Keys{{"source", slot.source()}, {"build", slot.build()}});
  build.folder = build.has_own_folder ? slot.build() : build.command->folder();
}

Strings Builds::differences_of(const Build& build) const {
  const auto first = std::ranges::find_if(
      builds_, [](const Build& other) { return other.revision != nullptr && !other.revision->stored_runs_only; });
  if (first == builds_.end() || first->revision->checked_out() == build.revision->checked_out()) return {};
  return repository_->git().list(
      {"diff-tree", "-r", "--name-only", "-z", first->revision->checked_out(), build.revision->checked_out()});
}

std::vector<Path> Builds::overlaid_files() const {
  return mapped(overlay_ ? overlay_->files() : Strings{},
                [&](const std::string& name) { return repository_->git().work_tree() / name; });
}

Strings Builds::hidden_by_overlay(const Cell& first, const Cell& last) const {
  if (!overlay_ || first.revision() == nullptr || last.revision() == nullptr) return {};
  return overlay_->hidden_between(first.revision()->commit, last.revision()->commit);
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
    if (cell.revision() != nullptr) give_own_folders(moved, of(cell)->slot);
    return moved;
  });
}

}  // namespace furlong
