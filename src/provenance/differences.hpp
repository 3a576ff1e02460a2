#pragma once

#include <map>
#include "base/node.hpp"
#include "model/watched_files.hpp"

namespace furlong {

/// How the revisions of a plan differ. It is stored, so that the gate needs neither the checkouts nor git, and reads
/// only the programs that both sides shared. Files are relative to the repository.
struct Differences {
  using Table = std::map<std::string, Strings>;

  /// In place of a digest that would tell nothing.
  static inline const std::string absent = "absent";
  static inline const std::string empty = "empty";

  Path work_tree{};
  Strings slots{};  ///< Where the checkouts and builds are.

  // The change.
  Table versions{};           ///< The digests of each file that differs, the first revision's first.
  Table folders{};            ///< The entries of the folders of those files.
  Table packages{};           ///< By each word on a changed line of a list of packages, those lists.
  Table functions{};          ///< By each file that differs, the functions in C that it may shape.
  Table literals{};           ///< By the folder of each of those, some strings of its sources in C.
  Table importers{};          ///< By each extension of Python that it may concern, the modules that import it.
  Strings own_packages{};     ///< The names that a package.json gives to folders with files that differ.
  Strings python_packages{};  ///< Those of the project that are made of files that differ.
  Strings programs{};         ///< The last names of the committed programs and libraries that differ.

  // The builds.
  Strings products{};        ///< The last names of the programs and libraries that they made differently.
  Strings alike{};           ///< In a slot, the programs that differ only in naming that slot.
  Table libraries{};         ///< By the place in its slot of each of the head's programs, those that it is linked to.
  Strings built_from{};      ///< The files among `versions` that they read.
  Strings may_be_built{};    ///< Those in whose folder they read anything, or all if they were not traced.
  Table installed{};         ///< By each file that they wrote outside their slots, the digests that they left.
  Table copies_in_builds{};  ///< By each installed copy that they used, the changed files that it stands for.
  Strings doubts{};          ///< What else they took from one copy, in sentences.

  // The code of the working tree that git ignores, or that is compiled and uncommitted.
  Strings built_by_hand{};
  Strings only_built_by_hand{};  ///< Its programs and libraries that no checkout has.
  Strings built_in{};            ///< What the builds used of it.
  Strings lacking_packages{};    ///< Its folders of installed packages that the head's checkout lacks.
  Strings ignored{};             ///< Its outermost files and folders that git ignores.
  Strings drivers{};             ///< Its scripts that the commands name.

  // The campaign.
  Strings shared_by_intent{};  ///< Absolute globs for what it shares, or takes out of the inputs.
  Strings remarks{};           ///< What changed in it and its own files, in sentences.
  Strings scripts{};           ///< The files that differ, and that the commands name in their checkouts.
  Strings new_cells{};         ///< The labels, without a revision, of the cells that the base's campaign lacks.
  bool has_new_campaign = false;

  [[nodiscard]] bool is_added(const std::string& file) const { return versions.at(file).front() == absent; }
  /// Not if it is new, prose, or hidden as the files of CI are.
  [[nodiscard]] bool is_edited_source(const std::string& file) const;
  [[nodiscard]] Node stored() const;
  static Differences from_stored(const Node& stored);
};

/// What two revisions took from one copy, although it differs between them.
struct SharedCopies {
  std::string text;  ///< Whole sentences, with the mend.
  Strings files;
};

/// From all that the runs of two cells used, and from what `earlier` runs used that may have filled a cache for them.
/// Relative names start at `campaign_folder`.
std::vector<SharedCopies> shared_copies(const Differences& differences, const WatchedFiles& base,
                                        const WatchedFiles& head, const std::vector<WatchedFiles>& earlier,
                                        const Path& campaign_folder);

/// Notes the same of two builds. `checkout` is the head's.
void add_sharing_of_builds(Differences& differences, const WatchedFiles& base, const WatchedFiles& head,
                           const Path& checkout);

/// Those of these files and folders of the working tree that a command looked for in vain in its checkout.
Strings missed_among(const Strings& names, const WatchedFiles& used);
/// Whole sentences, with the mend.
std::string advice_on_lacking(const Strings& names);

/// Whether the entry is of a file that a command read, started or looked at, and did not write.
bool was_used(const WatchedFile& entry);

}  // namespace furlong
