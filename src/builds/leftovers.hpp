#pragma once

#include <set>

#include "base/files.hpp"

namespace furlong {

using CheckoutFiles = std::set<std::string>;

/// The files and links of a checkout, relative to it.
CheckoutFiles files_of_checkout(const Path& checkout);

/// Makes these files of a fresh checkout newer than the rest, as they are where they were edited, so that a build tool
/// remakes what is committed and generated from them. Those that `Leftovers` has aged stay old.
void date_as_edited(const Path& checkout, const Strings& names);

/// What CMake and Python keep for the folder that they ran in, which would lead a build back to the working tree, and
/// what lies in a folder that is tagged as a cache, as Cargo's is.
bool is_bookkeeping(const Path& name, const Path& checkout);

/// Keeps what was built by hand from standing in for the build of a fresh checkout.
///
/// An uncommitted file may be a new source or an old product, and its name does not tell which. So it is removed only
/// on evidence, or if it is compiled. The rest are made older than every committed source, so that a build tool remakes
/// those that it can.
class Leftovers {
 public:
  struct Evidence {
    Path work_tree;
    Path other_checkout{};  ///< Of a revision that was built without uncommitted files.
    CheckoutFiles made_there{};
  };

  /// Removes and ages files. `uncommitted` are relative to the checkout.
  Leftovers(Path checkout, Strings uncommitted, Evidence evidence, bool is_built);

  [[nodiscard]] const Strings& removed() const { return removed_; }
  /// After the build, puts back what this revision does not generate, and returns it.
  Strings restore_missing();
  /// The uncommitted files that look like products, and that no build has replaced.
  [[nodiscard]] Strings stand_ins(const Strings& restored) const;
  /// The same for a checkout whose build is given.
  [[nodiscard]] Strings programs() const;
  /// Whether any uncommitted file is gone or was made anew.
  [[nodiscard]] bool were_replaced() const;

 private:
  [[nodiscard]] Path aside() const { return checkout_.parent_path() / "aside"; }
  [[nodiscard]] bool is_product(const std::string& name) const;

  Path checkout_;
  Strings uncommitted_;
  Evidence evidence_;
  Strings removed_;
  Strings restorable_;  ///< Those that are compiled, or that the other checkout has an exact copy of.
};

}  // namespace furlong
