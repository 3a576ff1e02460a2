#pragma once

#include <set>
#include "provenance/differences.hpp"

namespace furlong {

/// What the runs or the builds of two revisions used, sorted by whose it is.
class JointUse {
 public:
  /// Relative names start at `campaign_folder`.
  JointUse(const Differences& differences, const WatchedFiles& base, const WatchedFiles& head,
           const Path& campaign_folder);

  /// An earlier run may have filled a cache from a file that now differs, so that neither side reads that file.
  void add_earlier_run(const Differences& differences, const WatchedFiles& run, const Path& campaign_folder);

  /// Whether either used its own version of this file of the repository, or anything in this folder of it.
  [[nodiscard]] bool has_own_file(const std::string& file) const;
  [[nodiscard]] bool has_own_folder(const Path& folder) const;
  /// The same for any file of a checkout or build whose path ends with parts that fit this glob.
  [[nodiscard]] bool has_own_named(const std::string& glob) const;
  /// The same for a place in a slot.
  [[nodiscard]] bool has_own(const std::string& place) const;
  [[nodiscard]] bool has_own_code() const;
  /// The files of the repository of which either used its own version.
  [[nodiscard]] Strings own_files() const;
  /// Whether something that they used of their own differs between them.
  [[nodiscard]] bool has_met_change() const { return !met_.empty(); }
  /// Likewise, apart from data, lists of packages and the benchmark's script, which say nothing of whose code ran.
  [[nodiscard]] bool has_met_code() const { return has_met_code_; }

  /// The changed files, apart from prose, of which neither used its own version.
  Strings unmet;
  /// The same without those that a build read, if they used something that it made differently.
  Strings unmeasured;
  /// The digests of what both took from one place, by its whole path.
  std::map<std::string, std::string> shared;
  /// Likewise for the files of packages that are alike in both checkouts, by their names.
  std::map<std::string, std::string> installed_twice;
  Strings cargo_targets;  ///< The folders that Cargo kept the builds of both in.
  Strings of_other_slot;  ///< Relative to that checkout or build.
  Strings borrowed;       ///< One took it from the working tree or an installed copy, where the other has its own.
  Strings handed_over;    ///< A run that met the change wrote it outside its slot, and another revision used it.

 private:
  void add_own(const std::string& name);
  void add_borrowed(const Differences& differences, const WatchedFiles& side, const WatchedFiles& other,
                    const Path& campaign_folder);

  std::set<std::string> own_;
  std::set<Path> own_folders_;
  std::set<std::string> met_;  ///< Those of `own_` that differ.
  bool has_met_code_ = false;
};

}  // namespace furlong
