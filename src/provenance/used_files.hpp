#pragma once

#include <set>
#include <unordered_set>

#include "model/watched_files.hpp"
#include "process/trace.hpp"
#include "provenance/named_files.hpp"
#include "provenance/places.hpp"

namespace furlong {

/// Sorts what the commands of one cell or build did into inputs and products.
class UsedFiles {
 public:
  using Places = std::unordered_set<std::string>;

  /// `command` has the PATH and the folder. What fits one of the `ignored` globs is no input, nor is any `state`, to
  /// which this adds.
  UsedFiles(PathNames names, const Command& command, Strings ignored, Places& state);

  /// What a hook writes is made for this cell. What a measured command or a server reads and writes is state.
  enum class Actor : std::uint8_t { hook, measured };
  void add(const FileTrace& trace, Actor actor);
  /// The same for its writes alone.
  void add_writes(const FileTrace& trace, Actor actor);
  /// furlong looks up the program that it starts itself.
  void add_start_of(const Command& command);
  /// For commands that were not wholly traced. `before` was taken before they ran, and what has changed since is their
  /// product.
  void add_named(const Named& before);
  /// Likewise: what the traced ones found written since this time, by the clock that dates files, is their product.
  void take_for_products_since(int64_t time_ns);
  /// What the campaign declares is an input whether or not it is read, and so is an entry that is no file here.
  void add_given(const Path& file);
  void add_entry(const std::string& name, const WatchedFile& entry);
  /// Nothing is added for an empty identity.
  void add_image(const std::string& image, const std::string& identity);
  /// No later hook tidies up, so what a hook makes for want of it is there to stay.
  void expect_products_to_stay() { expects_to_stay_ = true; }
  /// Files that the commands name, whose results outlive them if they are large.
  void note_names(const Named& named);
  /// After a command: what was opened to be changed is state as soon as it has.
  void settle();
  /// Whether the campaign's own commands have turned out to write this input. It is state from then on.
  bool take_for_state(const std::string& name);

  /// Reads the inputs that are new. It is the same object for as long as nothing is.
  const std::shared_ptr<const WatchedFiles>& files();
  [[nodiscard]] const PathNames& names() const { return names_; }
  /// All that decides what the commands do: their inputs, and what they saw of the checkout's folders. Absent if a
  /// later run may do otherwise, since they look at what they write.
  [[nodiscard]] std::optional<std::string> all_that_was_seen(const Path& slot);
  [[nodiscard]] bool has_used(const Path& file) const {
    return looks_.contains(file) || read_.contains(real_path(file));
  }
  [[nodiscard]] bool has_used_file_below(const Path& folder) const;

  /// What was looked for in vain in the checkout. That is no input, but may tell why a command failed.
  [[nodiscard]] WatchedFiles missed_in_checkout() const;

  /// No content has it.
  static inline const std::string changed_in_use = "changed during the run";

 private:
  struct Look {
    PathUse use;
    WatchedFile::Kind kind = WatchedFile::Kind::file;
    std::string digest{};
    bool is_only_declared = false;
  };
  using Children = std::unordered_map<std::string, std::vector<const PathUse*>>;

  [[nodiscard]] bool counts(const std::string& path) const;
  [[nodiscard]] bool is_product(const std::string& place) const;
  [[nodiscard]] bool is_on_path(const std::string& path) const;
  void add_look(const PathUse& use, WatchedFile::Kind kind);
  void add_write(const PathUse& write, Actor actor);
  void take_digest(Look& look);
  /// Empty unless a hook looked for the file or its folder before it made that.
  std::string digest_if_made_once(const std::string& place);
  void add_input(WatchedFiles& files, Look& look, const Children& used, const Children& written);
  [[nodiscard]] std::string listing_of(const PathUse& folder, const Children& used, const Children& written) const;

  PathNames names_;
  const Command& command_;
  Strings ignored_;
  Places& state_;
  Strings path_;                                     ///< The folders of the PATH.
  std::unordered_map<std::string, Look> looks_;      ///< By name.
  std::unordered_map<std::string, PathUse> writes_;  ///< By place, as are the next.
  Places read_;
  Places touched_;
  Places wanted_folders_;
  std::unordered_map<std::string, PathUse> may_change_;
  std::unordered_map<std::string, std::string> made_once_;  ///< With their digests, once those are needed.
  bool expects_to_stay_ = false;
  Places own_state_;
  Places named_;
  std::set<std::string> programs_;
  WatchedFiles entries_;
  std::shared_ptr<const WatchedFiles> files_;
  bool has_news_ = true;
};

/// Whether a `!` entry of `depends` takes the file out. The globs are absolute.
bool is_ignored(const Strings& globs, const std::string& path);
/// Where the command's PATH has the program, as a name. Empty if nowhere.
std::string place_on_path(const std::string& program, const Command& command, const PathNames& names);
/// Follows the program's name in its entry.
inline const std::string path_suffix = " on the PATH";

}  // namespace furlong
