#include "executor/group_observer.hpp"

#include <bit>

#include "provenance/code_files.hpp"

namespace furlong {
namespace {

bool is_below_any(const Path& file, const std::vector<Path>& folders) {
  return std::ranges::any_of(folders, [&](const Path& folder) { return is_below(file, folder); });
}

/// Absent if the wrapper cannot be entered.
std::optional<WatchedFiles> files_named_behind(const Command& command, const Strings& words) {
  try {
    WatchedFiles files;
    for (const auto& [word, digest] : Inside(command).digests_of(words)) files[word].digest = digest;
    return files;
  } catch (const WrapperError&) {
    return std::nullopt;  // the run itself will tell of that
  }
}

}  // namespace

void GroupObserver::look_at(size_t index) {
  const Variant& variant = plan_.variants[index];
  OfVariant& seen = variants_[index];
  const Path build = variant.reader_placeholders.get("build");
  if (!variant.commit.empty()) {
    seen.own_folders = {variant.reader_placeholders.get("source"), build};
  } else if (!build.empty()) {
    host_.observer->search(build);
  }
  seen.may_run_elsewhere = may_run_elsewhere(variant.run);
  std::vector<Path> named;
  for (const std::optional<Command>& command :
       {std::optional(variant.run), variant.prepare, variant.conclude, variant.service}) {
    if (!command) continue;
    if (command->wrapper.empty()) {
      seen.used.merge(host_.observer->look_at(*command, named));
      continue;
    }
    for (const std::string& word : path_words(command->script.text())) {
      if (path_exists(command->folder() / word)) named.push_back(absolute_path(command->folder() / word));
    }
  }
  seen.used_own_revision =
      std::ranges::any_of(named, [&](const Path& file) { return is_below_any(file, seen.own_folders); });
}

void GroupObserver::look_behind_wrapper(size_t index) {
  const Command& command = plan_.variants[index].run;
  OfVariant& seen = variants_[index];
  if (command.wrapper.empty() || seen.behind_wrapper || !host_.probes.of(command).failure.empty()) return;
  seen.behind_wrapper = files_named_behind(command, path_words(command.script.text()));
}

void GroupObserver::before_group(const std::vector<size_t>& variants) {
  if (!host_.observer) return;
  host_.observer->begin_group(plan_.project);
  std::vector<Path> named;
  if (plan_.setup && plan_.setup->wrapper.empty()) used_by_group_ = host_.observer->look_at(*plan_.setup, named);
  for (const size_t index : variants) look_at(index);
  for (const size_t index : variants) {
    look_behind_wrapper(index);
    host_.observer->look(Observer::Actor::nobody, variants_[index].used);
  }
  host_.observer->refuse_changes();
}

void GroupObserver::after_group_hooks() {
  if (!host_.observer) return;
  Observer::Files named = used_by_group_;
  for (const OfVariant& seen : variants_) named.insert(seen.used.begin(), seen.used.end());
  used_by_group_.merge(host_.observer->look(Observer::Actor::hook, named));
}

void GroupObserver::before_run(size_t index) {
  if (!host_.observer) return;
  OfVariant& seen = variants_[index];
  ticks_ = 0;
  look_behind_wrapper(index);
  host_.observer->look(Observer::Actor::nobody, seen.used);
  host_.observer->refuse_changes();
  if (seen.used_own_revision || seen.own_folders.empty()) return;
  if (!seen.own_watch) seen.own_watch.emplace(seen.own_folders);
  seen.own_watch->may_have_been_read();  // by others, between the runs
}

void GroupObserver::tick() {
  if (!host_.observer) return;
  host_.observer->keep_up();
  ++ticks_;
  if (std::has_single_bit(ticks_)) host_.observer->sample();
}

void GroupObserver::note(size_t index, Observer::Actor actor) {
  if (!host_.observer) return;
  OfVariant& seen = variants_[index];
  if (seen.own_watch && seen.own_watch->may_have_been_read()) {
    seen.used_own_revision = true;
    seen.own_watch.reset();
  }
  seen.used.merge(host_.observer->look(actor, seen.used));
}

Observation GroupObserver::observation_behind_wrapper(size_t index, const Run& run) {
  OfVariant& seen = variants_[index];
  if (seen.last) return *seen.last;
  Observation observation{Observation::Method::behind_wrapper, nullptr, seen.used_own_revision};
  if (!seen.behind_wrapper || run.ending.status == status::interrupted || run.ending.status == status::setup_error)
    return observation;
  const Strings words = listed(std::views::keys(*seen.behind_wrapper));
  WatchedFiles files = files_named_behind(plan_.variants[index].run, words).value_or(WatchedFiles{});
  // What the hooks or the run itself write says nothing.
  std::erase_if(files, [&](const auto& file) { return seen.behind_wrapper->at(file.first) != file.second; });
  if (!files.empty()) observation.files = std::make_shared<const WatchedFiles>(std::move(files));
  seen.last = observation;
  return observation;
}

Observation GroupObserver::observation(size_t index, const Run& run) {
  if (!host_.observer) return {};
  const Command& command = plan_.variants[index].run;
  if (!command.wrapper.empty()) return observation_behind_wrapper(index, run);
  OfVariant& seen = variants_[index];
  seen.used.insert(used_by_group_.begin(), used_by_group_.end());
  if (run.ending.status != status::interrupted) seen.used.merge(host_.observer->libraries(seen.used, command));
  // A revision's own files are in its fingerprint, and the other variants' are none of this one's.
  Observer::Files outside = seen.used;
  for (const OfVariant& other : variants_) {
    if (other.own_folders.empty()) continue;
    std::erase_if(outside, [&](const Path& file) { return is_below_any(file, other.own_folders); });
  }
  WatchedFiles files = host_.observer->digests(outside);

  const bool is_observed = host_.observer->can_observe() && !seen.may_run_elsewhere;
  Observation observation{is_observed ? Observation::Method::observed : Observation::Method::named};
  observation.used_own_revision = seen.used_own_revision;
  const bool is_as_before = seen.last && *seen.last->files == files;
  observation.files = is_as_before ? seen.last->files : std::make_shared<const WatchedFiles>(std::move(files));
  seen.last = observation;
  return observation;
}

void GroupObserver::pool() {
  for (const OfVariant& seen : variants_) used_by_group_.insert(seen.used.begin(), seen.used.end());
}

}  // namespace furlong
