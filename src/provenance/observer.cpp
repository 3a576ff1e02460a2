#include "provenance/observer.hpp"

#include <ctime>

#include "base/hash.hpp"
#include "provenance/code_files.hpp"

namespace furlong {
namespace {

/// A file that changes more often than this is most likely written by the campaign itself.
constexpr int most_changes_of_a_file = 2;

/// Its mode may differ, as after `chmod +x`.
bool has_same_content(const std::optional<FileStamp>& a, const std::optional<FileStamp>& b) {
  if (!a || !b) return !a && !b;
  return a->inode == b->inode && a->size == b->size && a->modified_ns == b->modified_ns;
}

/// By the clock that dates files.
int64_t file_time_now_ns() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

}  // namespace

bool ProjectFolders::holds(const Path& file) const { return is_below(file, campaign) || is_below(file, root); }

bool ProjectFolders::belongs_to_system(const Path& file) const { return is_system_path(file) && !holds(file); }

std::string ProjectFolders::name_of(const Path& file) const {
  return holds(file) ? file.lexically_relative(campaign) : file;
}

void Observer::expect(const std::map<Path, std::string>& digests) {
  for (const auto& [file, digest] : digests) {
    Known& known = known_[absolute_path(file)];
    known.stamp.reset();  // so that its content is compared
    known.digest = digest;
  }
}

void Observer::begin_group(const ProjectFolders& project) {
  project_ = project;
  group_began_ns_ = file_time_now_ns();
  candidates_.forget_absent();
  candidates_.search(project.campaign);
  candidates_.search(project.root);
}

void Observer::give_up(const std::string& why) {
  if (!std::exchange(can_observe_, false)) return;
  warn_(
      fmt::format("cannot observe which files the runs use, as {}, so only those that a command names are watched; "
                  "list others under 'depends'",
                  why));
}

void Observer::watch(const Path& file) {
  const auto [entry, is_new] = known_.try_emplace(file);
  if (is_new) entry->second.stamp = file_stamp(file);
  if (!watch_.watch(file)) give_up("the limits under /proc/sys/fs/inotify are reached");
}

void Observer::watch_new_candidates() {
  for (const Path& file : candidates_.take_new()) watch(file);
  for (const Path& folder : candidates_.take_unfinished()) {
    warn_(fmt::format("{} has too many files to watch them all; list deep scripts and plug-ins under 'depends'",
                      folder.string()));
  }
}

Observer::Files Observer::look_at(const Command& command, std::vector<Path>& all_named) {
  const Candidates::Named named = candidates_.look_at(command);
  const Candidates::Named reached = candidates_.closure_of(named);
  append(all_named, named.code);
  append(all_named, named.others);

  Files assumed(named.code.begin(), named.code.end());
  // A revision's sources are in its fingerprint.
  if (reached.making != Candidates::Making::nothing && !command.needs_base) {
    for (const Path& source : candidates_.sources()) {
      const bool is_read_by_tool = reached.making == Candidates::Making::by_build_tool && project_.holds(source);
      if (is_read_by_tool) assumed.insert(source);
    }
  }
  watch_new_candidates();
  if (may_run_elsewhere(command) || !can_observe_) assumed.insert(reached.code.begin(), reached.code.end());
  if (!can_observe_) {
    for (const Path& file : named.others) {
      if (!file_stamp(file)) continue;
      watch(file);
      assumed.insert(file);
    }
  }
  // A word such as `test` or `time` names a program of the system by chance.
  std::erase_if(assumed, [&](const Path& file) { return project_.belongs_to_system(file); });
  return assumed;
}

bool Observer::is_data(const Path& file) const {
  return can_observe_ && candidates_.counts_as_data(file) && !candidates_.counts_as_code(file);
}

void Observer::check(const Path& file, Actor actor) {
  if (project_.belongs_to_system(file)) return;
  const std::optional<FileStamp> stamp = file_stamp(file);
  const auto [entry, is_new] = known_.try_emplace(file, Known{stamp});
  Known& known = entry->second;
  if (is_new) {
    known.is_product = !stamp || stamp->changed_ns > group_began_ns_;
    watch(file);
  }
  if (has_same_content(std::exchange(known.stamp, stamp), stamp) || known.is_product) return;
  libraries_.erase(file);
  const bool is_relied_on = !known.digest.empty();
  if (actor == Actor::hook || (actor == Actor::run && (!is_relied_on || is_data(file)))) {
    known.is_product = true;
    return;
  }
  if (!is_relied_on || watched_digest(file, false) == known.digest) return;
  known.digest.clear();
  if (is_data(file)) return;  // the next plan warns of it
  if (++known.changes > most_changes_of_a_file) {
    known.is_product = true;
    warn_(fmt::format("{} keeps changing, so it is no longer watched, and runs may have used different versions of it",
                      short_path(file)));
    return;
  }
  changed_.insert(file);
  if (actor == Actor::run) changed_during_run_.insert(file);
}

Observer::Files Observer::look(Actor actor, const Files& also) {
  if (actor == Actor::nobody) changed_during_run_.clear();
  for (const Path& file : also) check(file, actor);
  const OpenWatch::Events events = watch_.take();
  if (events.some_were_lost) give_up("too many were opened at once");
  Files used;
  if (actor != Actor::nobody) {
    used = std::exchange(sampled_, {});
    for (const Path& file : candidates_.take_appeared()) {
      used.insert(file);
      watch(file);
      known_[file].is_product = true;
    }
  }
  for (const Path& file : used) check(file, actor);
  for (const std::string& opened : events.opened) {
    if (actor == Actor::nobody) break;
    const Path source = source_of(opened);
    if (!candidates_.counts_as_code(source) && !candidates_.counts_as_data(source)) continue;
    used.insert(source);
    // From now on Python opens only its cached form.
    if (source == opened) std::ranges::for_each(cached_forms_of(source), [&](const Path& cached) { watch(cached); });
  }

  for (const std::string& file : events.touched) check(source_of(file), actor);
  for (const std::string& file : events.touched) watch(file);
  return used;
}

void Observer::sample() {
  for (Path& file : code_in_use()) {
    if (file_stamp(file)) sampled_.insert(std::move(file));
  }
}

Observer::Files Observer::libraries(const Files& used, const Command& command) {
  Files all;
  const Keys variables = declared_variables(command).only({"LD_LIBRARY_PATH", "LD_PRELOAD"});
  if (variables != library_variables_) libraries_.clear();
  library_variables_ = variables;
  for (const Path& program : used) {
    const auto [entry, is_new] = libraries_.try_emplace(program);
    if (is_new) entry->second = libraries_of(program, command.folder(), variables);
    all.insert(entry->second.begin(), entry->second.end());
  }
  for (const Path& library : all) {
    if (!known_.contains(library)) check(library, Actor::run);
  }
  return all;
}

WatchedFiles Observer::digests(const Files& used) {
  using Kind = WatchedFile::Kind;
  WatchedFiles files;
  for (const Path& file : used) {
    Known& known = known_[file];
    WatchedFile& watched = files[project_.name_of(file)];
    if (known.is_product) {
      watched = {Kind::product};
    } else if (changed_during_run_.contains(file)) {
      watched = {Kind::code, "changed during the run"};  // which no content matches
    } else {
      if (known.digest.empty()) known.digest = watched_digest(file, project_.belongs_to_system(file));
      watched = {is_data(file) ? Kind::data : Kind::code, known.digest};
    }
  }
  files.merge(watched_variables());
  return files;
}

WatchedFiles watched_variables() {
  WatchedFiles variables;
  for (const auto& [name, value] : deciding_variables())
    variables['$' + name] = {WatchedFile::Kind::variable, digest(value).substr(0, 16)};
  return variables;
}

void Observer::refuse_changes() {
  if (changed_.empty()) return;
  const Strings names = mapped(std::exchange(changed_, {}), short_path);
  throw CodeChanged(join_some(names, 3));
}

}  // namespace furlong
