// Finds what two revisions took from one copy. A name alone never decides: it takes the content or the place too.

#include <set>
#include "provenance/compiled.hpp"
#include "provenance/differences.hpp"
#include "provenance/file_check.hpp"
#include "provenance/packages.hpp"
#include "provenance/used_files.hpp"
#include "revisions/git.hpp"

namespace furlong {
namespace {

enum class Sharing : std::uint8_t {
  working_tree,
  hand_built,
  unbuilt,
  installed_copy,
  prefix,
  other_slot,
  packages,
  cache
};

std::string sentences_on(Sharing sharing, const std::string& files) {
  switch (sharing) {
    case Sharing::working_tree:
      return fmt::format(
          "Both sides used the working tree's {}, so the change there was not measured. Have each side use its own "
          "checkout: by a relative path, with PYTHONPATH under 'env', or by installing it to {{build}}. If both are "
          "meant to share it, list it under 'depends' as {{here}}/PATH.",
          files);
    case Sharing::hand_built:
      return fmt::format(
          "Both sides ran the working tree's uncommitted {}, and nothing that the change touches. Make it with "
          "'build', and run it from there. If it is no product of this project, list it under 'depends' as "
          "{{here}}/PATH.",
          files);
    case Sharing::unbuilt:
      return fmt::format(
          "The working tree has {}, which may be made of what changed, and both sides ran without it. Make it with "
          "'build', where the runs look for it.",
          files);
    case Sharing::installed_copy:
      return fmt::format(
          "Both sides used {}, an installed copy of what they change, in place of their own. Have each side use its "
          "own checkout: by a relative path, with PYTHONPATH under 'env', or by installing it to {{build}}.",
          files);
    case Sharing::prefix:
      return fmt::format(
          "Both sides used {}, which one build wrote over the other's. Install to {{build}} or below the checkout, and "
          "run from there.",
          files);
    case Sharing::other_slot:
      return fmt::format(
          "One side used {} of the other's checkout or build, as happens through a link or an install in a fixed "
          "place. Install to {{build}} or below the checkout, and run from there.",
          files);
    case Sharing::packages:
      return fmt::format(
          "Both sides loaded one copy of {}. Install the packages in 'build', below the checkout or {{build}}. If the "
          "change cannot matter, add that list to 'depends' with a '!' before it.",
          files);
    case Sharing::cache: break;
  }
  return fmt::format(
      "One side used {}, which the other side had made. Keep it below the checkout or $XDG_CACHE_HOME, of which each "
      "side has its own. If it cannot differ between them, add it to 'depends' with a '!' before it.",
      files);
}

/// Not if it is empty, or in a cache that holds downloads or knows its entries by their content.
bool may_hold_code(const Path& file) {
  const auto is_safe = [](const Path& part) {
    return is_safe_to_share(part.native().substr(part.native().starts_with('.') ? 1 : 0));
  };
  const std::string home = environment().get("HOME");
  const Path below = is_below(file.native(), home) ? file.lexically_relative(home) : Path();
  return file_stamp(file).value_or(FileStamp{.size = 1}).size > 0 && std::none_of(below.begin(), below.end(), is_safe);
}

class SharingCheck {
 public:
  SharingCheck(const Differences& differences, const WatchedFiles& base, const WatchedFiles& head,
               const Path& campaign_folder)
      : differences_(differences), base_(base), head_(head) {
    for (const WatchedFiles* side : {&base, &head}) {
      for (const auto& [name, file] : *side) {
        if (is_below(name, PathNames::of_checkout) && was_used(file)) note_own(name);
        for (const std::string& slot : differences.slots) {
          if (is_below(name, slot) && was_used(file))
            add(Sharing::other_slot, name.substr(name.find('/', slot.size() + 1) + 1));
        }
      }
    }
    for (const auto& [name, file] : base) {
      const auto other = head.find(name);
      if (other == head.end() || name.starts_with('{') || file.kind == WatchedFile::Kind::variable) continue;
      const bool is_behind = file.kind == WatchedFile::Kind::behind;
      if (is_behind && !name.substr(behind_mark.size()).starts_with('/')) continue;
      const Path path = absolute_path(campaign_folder / name.substr(is_behind ? behind_mark.size() : 0));
      if (is_ignored(differences.shared_by_intent, path)) continue;
      if (was_used(file) && was_used(other->second)) shared_.emplace(path, file.digest);
      if (has_met_change_ && was_used(file) != was_used(other->second) &&
          (was_used(file) ? other->second : file).is_written() && may_hold_code(path))
        add(Sharing::cache, path);
    }
  }

  std::vector<SharedCopies> findings() {
    std::multimap<std::string, std::string> unread;  // by their last names
    for (const auto& [file, digests] : differences_.versions) {
      if (!own_.contains(PathNames::of_source + '/' + file) && !is_prose(Path(file).filename().native()))
        unread.emplace(Path(file).filename(), file);
    }
    Strings of_working_tree;
    for (const auto& [path, digest] : shared_) {
      const std::string relative = Path(path).lexically_relative(differences_.work_tree);
      const auto [first, last] = unread.equal_range(Path(path).filename());
      if (differences_.versions.contains(relative)) {
        add(Sharing::working_tree, path);
      } else if (was_written_over(path, digest)) {
        add(Sharing::prefix, path);
      } else if (takes_place_of_program(path) ||
                 (!has_met_change_ && !unread.empty() && (is_made_of(path, unread) || is_copy_of_hand_built(path))) ||
                 std::any_of(first, last, [&, &copy = path, &its = digest](const auto& own) {
                   return is_copy(copy, its, own.second);
                 })) {
        add(Sharing::installed_copy, path);
      } else if (!relative.starts_with("../") && is_program_or_library(path) &&
                 !is_installed_below(differences_.work_tree, path)) {
        of_working_tree.push_back(relative);
      }
    }
    if (!unread.empty() && !has_met_change_ && !of_working_tree.empty()) {
      const Strings tracked = tracked_among(differences_.work_tree, of_working_tree);
      for (const std::string& file : of_working_tree) {
        if (!contains(tracked, file)) add(Sharing::hand_built, differences_.work_tree / file);
      }
    }
    find_unbuilt(unread);
    for (const std::string& package : packages_that_differ(listed(std::views::keys(shared_)), differences_.packages))
      found_[Sharing::packages].push_back(
          fmt::format("{}, whose entry in {} differs", package, differences_.packages.at(package).front()));
    return mapped(found_, [](const auto& each) {
      return SharedCopies{sentences_on(each.first, join_some(each.second, 3)), each.second};
    });
  }

 private:
  void add(Sharing sharing, const std::string& path) {
    const std::string& root = differences_.work_tree;
    add_once(found_[sharing], is_below(path, root) ? path.substr(root.size() + 1) : path);
  }

  void note_own(const std::string& name) {
    own_.insert(name);
    own_names_.insert(Path(name).filename());
    own_folders_.insert(Path(name).parent_path());
    has_met_change_ |= !base_.contains(name) || !head_.contains(name) || base_.at(name) != head_.at(name);
  }

  [[nodiscard]] bool was_written_over(const std::string& path, const std::string& digest) const {
    const auto installed = differences_.installed.find(real_path(path));
    return installed != differences_.installed.end() && installed->second != Strings{digest};
  }

  /// Programs such as `sort` have many namesakes, so those of the system count only if nothing else was measured.
  [[nodiscard]] bool takes_place_of_program(const std::string& path) const {
    const std::string name = Path(path).filename();
    if (own_names_.contains(name)) return false;
    if (contains(differences_.products, name)) return !is_system_path(path) || !has_met_change_;
    return contains(differences_.programs, name) && !is_system_path(path) && !has_met_change_ &&
           split_at_packages(path).first.empty();
  }

  /// A package of Node bears the project's name. What is compiled lists a source, and is named after that or the
  /// project, or lists little else.
  [[nodiscard]] bool is_made_of(const std::string& path, const std::multimap<std::string, std::string>& sources) const {
    const auto holds_it = [&](const std::string& name) {
      return split_at_packages(path).second.starts_with(name + '/');
    };
    if (std::ranges::any_of(differences_.own_packages, holds_it)) return !is_bundled_with_a_tool(path);
    const std::string name = lower(Path(path).filename().native());
    if (!name.ends_with(".a") && !is_program_or_library(path)) return false;
    const std::string stem = name.substr(0, name.find('.')).substr(name.starts_with("lib") ? 3 : 0);
    Strings beside_sources;
    for (const auto& [last_name, source] : sources) {
      if (!contains(Strings{".c", ".cc", ".cpp"}, Path(source).extension().native())) continue;
      const Path whole = lower((differences_.work_tree.filename() / source).native());
      const bool is_namesake =
          std::any_of(whole.begin(), whole.end(), [&](const Path& part) { return part.stem() == stem; });
      if ((!is_namesake && is_system_path(path)) || !lists_source(path, last_name)) continue;
      if (is_namesake) return true;
      append(beside_sources, differences_.folders.at(Path(source).parent_path()));
    }
    return !beside_sources.empty() && is_mostly_made_of(path, beside_sources);
  }

  /// The programs and libraries of the working tree that git ignores, and that no checkout has.
  const std::vector<Path>& built_by_hand() {
    if (built_by_hand_) return *built_by_hand_;
    built_by_hand_.emplace();
    for (const std::string& name : differences_.slots.empty() ? Strings{} : ignored_files_in(differences_.work_tree)) {
      const Path file = differences_.work_tree / name;
      const auto has_it = [&](const Path& slot) { return path_exists(slot / "src" / name); };
      if (split_at_packages(file).first.empty() && (is_program_or_library(file) || file.extension() == ".node") &&
          !is_installed_below(differences_.work_tree, file) && std::ranges::none_of(differences_.slots, has_it))
        built_by_hand_->push_back(file);
    }
    return *built_by_hand_;
  }

  /// As `cargo install` and its like leave one behind.
  bool is_copy_of_hand_built(const Path& program) {
    if (is_system_path(program.native()) || is_below(program.native(), differences_.work_tree.native()) ||
        !is_program_or_library(program))
      return false;
    return contains(mapped(built_by_hand(), &Path::filename), program.filename());
  }

  /// By its content, or for a copy of a third version by its folder.
  [[nodiscard]] bool is_copy(const std::string& path, const std::string& digest, const std::string& file) const {
    if (is_bundled_with_a_tool(path)) return false;
    if (contains(differences_.versions.at(file), digest)) return true;
    const Path folder = Path(file).parent_path();
    const Path other = Path(path).parent_path();
    if (is_below(path, differences_.work_tree.native()) && split_at_packages(path).first.empty()) return false;
    if (own_folders_.contains(folder.empty() ? Path(PathNames::of_source) : PathNames::of_source / folder))
      return false;
    const Strings& entries = differences_.folders.at(folder);
    const auto [packages, inside] = split_at_packages(path);
    if (!packages.empty() && ('/' + file).ends_with('/' + inside))
      return has_text(inside, "/") || !contains(entries, "__init__.py");
    size_t all = 0;
    size_t alike = 0;
    for (auto sibling = shared_.lower_bound(other.native() + '/');
         sibling != shared_.end() && is_below(sibling->first, other.native()); ++sibling) {
      if (Path(sibling->first).parent_path() != other) continue;
      ++all;
      alike += contains(entries, Path(sibling->first).filename().native()) ? 1 : 0;
    }
    return packages.empty() && !is_system_path(path) && folder.filename() == other.filename() && alike > 1 &&
           2 * alike > all;
  }

  /// A package may fall back on other code where its compiled part is missing, as an ignored one is in a checkout.
  void find_unbuilt(const std::multimap<std::string, std::string>& unread) {
    const auto is_in_use = [&](const Path& folder) {
      return own_folders_.contains(absolute_path("/" / (PathNames::of_source / folder)).relative_path());
    };
    for (const auto& [name, source] : unread) {
      const bool was_built = contains(differences_.built_from, source);
      for (const Path& file : built_by_hand()) {
        if ((file.extension() != ".so" && file.extension() != ".node") || shared_.contains(file)) continue;
        const bool is_namesake = file.filename().native().starts_with(Path(name).stem().native() + '.');
        if (was_built && (!is_namesake || own_names_.contains(file.filename()))) continue;
        const bool is_beside_own = is_in_use(file.parent_path().lexically_relative(differences_.work_tree));
        // Its flags may be what changed, if nothing else was met.
        const bool may_shape_it = !has_met_change_ && !differences_.is_added(source) && !source.starts_with('.');
        if ((is_namesake && is_in_use(Path(source).parent_path())) ||
            (is_beside_own && (is_namesake || may_shape_it || lists_source(file, name))))
          add(Sharing::unbuilt, file);
      }
    }
  }

  const Differences& differences_;
  const WatchedFiles& base_;
  const WatchedFiles& head_;
  std::set<std::string> own_;  ///< What either side used of its checkout or build, as are the next two.
  std::set<std::string> own_names_;
  std::set<Path> own_folders_;
  bool has_met_change_ = false;                ///< Some of that differs.
  std::map<std::string, std::string> shared_;  ///< The digests of what both used, by whole path.
  std::optional<std::vector<Path>> built_by_hand_;
  std::map<Sharing, Strings> found_;
};

}  // namespace

std::vector<SharedCopies> shared_copies(const Differences& differences, const WatchedFiles& base,
                                        const WatchedFiles& head, const Path& campaign_folder) {
  return SharingCheck(differences, base, head, campaign_folder).findings();
}

}  // namespace furlong
