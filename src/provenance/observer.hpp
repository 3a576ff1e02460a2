#pragma once

#include "provenance/file_check.hpp"
#include "provenance/used_files.hpp"

namespace furlong {

/// An input of finished runs has changed, so the plan must be made again before anything else runs.
struct InputChanged : Error {
  explicit InputChanged(Strings changed)
      : Error(join_some(changed, 3) + " changed while the campaign ran"), names(std::move(changed)) {}
  Strings names;
};

/// What the groups that are played under one plan must know of each other's inputs.
class Observer {
 public:
  using Contents = std::unordered_map<std::string, std::string>;

  /// `variables` are hashed. `expected` has the content that the plan saw in files, by path.
  Observer(PathNames names, Keys variables, Contents expected = {});

  [[nodiscard]] const PathNames& names() const { return names_; }
  /// An empty set for one cell, but for the variables.
  UsedFiles new_cell(const Path& slot, const Command& command, const Strings& ignored);
  void add_images(UsedFiles& used, const Strings& images);

  /// Notes what no longer has the content that the plan saw. A job can wait for days.
  void check_expected(const Named& named);
  /// What the campaign's own commands write is expected to change.
  void note_trace(const FileTrace& trace);
  /// A change to these is refused from now on.
  void rely_on(const WatchedFiles& files, const PathNames& names);
  void note_changes(const WatchedFiles& changes);
  /// Looks at all that runs rely on.
  void check_all();
  /// Throws InputChanged, once for each change.
  void refuse_changes();

  /// A server that a command talks to writes unseen. So a file that such a command found newly written is state, if it
  /// changes during another run as well.
  void blame_servers_for(const WatchedFiles& changes, const PathNames& names);

 private:
  PathNames names_;
  Keys variables_;
  Contents expected_;
  WatchedFiles relied_on_;  ///< By path.
  WatchedFiles changed_;
  UsedFiles::Places state_;
  UsedFiles::Places found_fresh_;
  std::map<std::string, std::string> images_;
};

}  // namespace furlong
