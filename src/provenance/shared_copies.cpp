// Says what two revisions took from one copy, and how to mend that.

#include "provenance/bundles.hpp"
#include "provenance/differences.hpp"
#include "provenance/extensions.hpp"
#include "provenance/packages.hpp"
#include "provenance/places.hpp"
#include "provenance/stand_ins.hpp"

namespace furlong {
namespace {

enum class Sharing : std::uint8_t {
  working_tree,
  hand_built,
  unbuilt,
  stale_bundle,
  installed_copy,
  prefix,
  other_slot,
  borrowed,
  packages,
  cargo_target,
  cache
};

std::string sentences_on(Sharing sharing, const Strings& names) {
  const std::string files = join_some(names, 3);
  const auto has = [&](const Strings& globs) {
    return std::ranges::any_of(names, std::bind_front(any_glob_match, globs));
  };
  std::string variable = has({"*.so", "*.so.*"}) ? "with LD_LIBRARY_PATH under 'env', " : "";
  if (has({"*.py", "*-packages/*"})) variable = "with PYTHONPATH under 'env', ";
  const std::string use_own = fmt::format(
      "Have each side use its own checkout: by a relative path, {}or by installing it to {{build}}.", variable);
  switch (sharing) {
    case Sharing::working_tree:
      return fmt::format(
          "Both sides used the working tree's {}, so the change there was not measured. {} If both are meant to share "
          "it, list it under 'depends' as {{here}}/PATH.",
          files, use_own);
    case Sharing::hand_built:
      return fmt::format(
          "Both sides used the working tree's uncommitted {}, which may be made of what changed. Make it with "
          "'build', and use it from there. If it is no product of this project, list it under 'depends' as "
          "{{here}}/PATH.",
          files);
    case Sharing::unbuilt:
      return fmt::format(
          "Both sides ran without a compiled extension that the change concerns ({}). Make it with 'build', where the "
          "runs look for it, as 'setup.py build_ext -i' does. If the benchmark is not meant to use it, add "
          "that name to 'depends' with a '!' before it.",
          files);
    case Sharing::stale_bundle:
      return fmt::format(
          "Both sides used the committed {}, which is made of what they change, as it was before. Make it anew with "
          "'build', or run the sources.",
          files);
    case Sharing::installed_copy:
      return fmt::format("Both sides used {}, an installed copy of what they change, in place of their own. {}", files,
                         use_own);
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
    case Sharing::borrowed:
      return fmt::format(
          "One side lacks its own {}, and used a copy outside its checkout instead. See to it that each side has or "
          "builds that file. If the change means to drop it, remove the install that supplies it.",
          files);
    case Sharing::packages:
      return fmt::format(
          "Both sides loaded one copy of {}. Install the packages in 'build', below the checkout or {{build}}. If the "
          "change cannot matter, add that list to 'depends' with a '!' before it.",
          files);
    case Sharing::cargo_target:
      return fmt::format(
          "Both sides used {} as Cargo's target folder, in which one side's build passes for the other's. Leave out "
          "--target-dir and CARGO_TARGET_DIR, so that each has its own.",
          files);
    case Sharing::cache: break;
  }
  return fmt::format(
      "The sides shared {}, which a run of one revision had made. Keep it below the checkout or $XDG_CACHE_HOME, of "
      "which each side has its own. If it cannot differ between them, add it to 'depends' with a '!' before it.",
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

bool was_written_over(const Differences& differences, const std::string& path, const std::string& digest) {
  // These only lead to a checkout, and it shows if a side follows them.
  if (any_glob_match({"*/__editable__*", "*.pth", "*.egg-link", "*.dist-info/*"}, path)) return false;
  const auto installed = differences.installed.find(real_path(path));
  return installed != differences.installed.end() && installed->second != Strings{digest};
}

std::vector<SharedCopies> findings(const Differences& differences, const JointUse& use, const Strings& copies) {
  std::map<Sharing, Strings> found;
  std::set<std::string> named;  // each file once, for its most certain cause
  const auto name_of = [&root = differences.work_tree.native()](const std::string& path) {
    return is_below(path, root) && path != root ? path.substr(root.size() + 1) : path;
  };
  const Strings targets = use.has_met_change() || !use.unmet.empty() ? mapped(use.cargo_targets, name_of) : Strings{};
  const auto add = [&](Sharing sharing, const std::string& path) {
    const std::string name = name_of(path);
    const auto holds_it = [&](const std::string& folder) { return name != folder && is_below(name, folder); };
    if (std::ranges::none_of(targets, holds_it) && named.insert(name).second) found[sharing].push_back(name);
  };
  for (const auto& [path, digest] : use.shared) {
    if (differences.versions.contains(Path(path).lexically_relative(differences.work_tree)))
      add(Sharing::working_tree, path);
    if (was_written_over(differences, path, digest)) add(Sharing::prefix, path);
  }
  for (const std::string& folder : targets) add(Sharing::cargo_target, folder);
  for (const std::string& file : use.of_other_slot) add(Sharing::other_slot, file);
  for (const std::string& file : use.of_other_slot.empty() ? use.borrowed : Strings{}) add(Sharing::borrowed, file);
  for (const std::string& file : use.handed_over) {
    if (may_hold_code(file)) add(Sharing::cache, file);
  }
  for (const std::string& file : hand_built_programs(differences, use)) add(Sharing::hand_built, file);
  for (const std::string& file : copies) add(Sharing::installed_copy, file);
  for (const std::string& file : stale_bundles(differences, use)) add(Sharing::stale_bundle, file);
  for (const std::string& file : missing_extensions(differences, use)) add(Sharing::unbuilt, file);
  for (const std::string& package : packages_that_differ(listed(std::views::keys(use.shared)), differences.packages))
    add(Sharing::packages,
        fmt::format("{}, whose entry in {} differs", package, differences.packages.at(package).front()));
  return mapped(found,
                [](const auto& each) { return SharedCopies{sentences_on(each.first, each.second), each.second}; });
}

}  // namespace

std::vector<SharedCopies> shared_copies(const Differences& differences, const WatchedFiles& base,
                                        const WatchedFiles& head, const std::vector<WatchedFiles>& earlier,
                                        const Path& campaign_folder) {
  JointUse use(differences, base, head, campaign_folder);
  for (const WatchedFiles& run : earlier) use.add_earlier_run(differences, run, campaign_folder);
  Strings copies = listed(std::views::keys(installed_copies(differences, use)));
  append(copies, copies_that_were_built_in(differences, use));
  return findings(differences, use, copies);
}

void add_sharing_of_builds(Differences& differences, const WatchedFiles& base, const WatchedFiles& head,
                           const Path& checkout) {
  // A build's tools may well run an installed version of what it makes, as a compiler's do.
  const Differences of_sources{.work_tree = differences.work_tree,
                               .versions = differences.versions,
                               .folders = differences.folders,
                               .packages = differences.packages,
                               .shared_by_intent = differences.shared_by_intent};
  JointUse use(of_sources, base, head, "/");
  use.cargo_targets.clear();  // a build follows its checkout, which is newer than all that is there
  for (const SharedCopies& copies : findings(of_sources, use, {}))
    add_once(differences.doubts, "In the builds: " + copies.text);
  for (const std::string& file : differences.built_by_hand) {
    if (use.shared.contains(differences.work_tree / file)) add_once(differences.built_in, file);
  }
  differences.copies_in_builds.merge(linked_copies(differences, use));
  for (const auto& [copy, originals] : installed_copies(of_sources, use)) {
    const Path place = Path(copy).lexically_relative(differences.work_tree);
    // Of a package that was copied into the checkout, the runs show whether they use it.
    const bool is_passed_on = is_of_package(copy) && path_exists(checkout / place) &&
                              is_below(real_path(checkout / place).native(), real_path(checkout).native());
    if (!is_passed_on && !differences.versions.contains(place)) differences.copies_in_builds[copy] = originals;
  }
}

}  // namespace furlong
