#pragma once

#include "executor/host.hpp"

namespace furlong {

/// Tells each run of a group which code it used. Without an observer in the workplace it does nothing.
class GroupObserver {
 public:
  GroupObserver(const GroupPlan& plan, Host& host) : plan_(plan), host_(host), variants_(plan.variants.size()) {}

  // Each of these two throws CodeChanged if what earlier runs used is no longer as it was.
  void before_group(const std::vector<size_t>& variants);
  void before_run(size_t index);

  /// What `setup` and a shared service use counts for every run.
  void after_group_hooks();
  void after_hook(size_t index) { note(index, Observer::Actor::hook); }
  /// Called once a second while a command runs.
  void tick();
  void after_command(size_t index) { note(index, Observer::Actor::run); }
  /// Nothing tells which of several runs that were made at once opened a file, so each has used all.
  void pool();
  /// With all that the variant's runs have used so far, its warm-ups included.
  Observation observation(size_t index, const Run& run);

 private:
  struct OfVariant {
    Observer::Files used;
    std::vector<Path> own_folders;  ///< The checkout and build of its revision.
    bool used_own_revision = false;
    bool may_run_elsewhere = false;
    std::optional<FolderWatch> own_watch;
    std::optional<WatchedFiles> behind_wrapper;  ///< Before its first run.
    std::optional<Observation> last;
  };

  void look_at(size_t index);
  void look_behind_wrapper(size_t index);
  void note(size_t index, Observer::Actor actor);
  Observation observation_behind_wrapper(size_t index, const Run& run);

  const GroupPlan& plan_;
  Host& host_;
  std::vector<OfVariant> variants_;
  Observer::Files used_by_group_;
  unsigned ticks_ = 0;
};

}  // namespace furlong
