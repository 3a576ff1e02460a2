#include "provenance/joint_use.hpp"

#include "provenance/file_check.hpp"
#include "provenance/packages.hpp"
#include "provenance/used_files.hpp"

namespace furlong {
namespace {

bool is_beside_the_code(const Differences& differences, const Path& file) {
  const auto is_it = [&](const Path& script) { return script.filename() == file.filename(); };
  return is_prose(file.filename().native()) || lists_packages(file) ||
         std::ranges::any_of(differences.scripts, is_it) ||
         any_glob_match({"*.txt", "*.json", "*.csv", "*.xml", "*.toml", "*.yaml", "*.yml", "*.cfg", "*.pth"}, file);
}

/// Without the slot, and its folder for the checkout or the build.
std::string within_slot(const std::string& place) { return place.substr(place.find('/', place.find('/') + 1) + 1); }

}  // namespace

JointUse::JointUse(const Differences& differences, const WatchedFiles& base, const WatchedFiles& head,
                   const Path& campaign_folder) {
  const std::string cache = differences.slots.empty() ? "" : Path(differences.slots.front()).parent_path();
  for (const WatchedFiles* side : {&base, &head}) {
    for (const auto& [name, file] : *side) {
      if (!was_used(file)) continue;
      if (is_below(name, PathNames::of_checkout)) add_own(name);
      if (is_below(name, cache)) add_once(of_other_slot, within_slot(name.substr(cache.size() + 1)));
    }
  }
  bool has_met_product = false;
  for (const std::string& name : own_) {
    const bool is_in_both = base.contains(name) && head.contains(name);
    const Path place = name.substr(PathNames::of_checkout.size() + 1);
    if (is_in_both && base.at(name) == head.at(name)) {
      if (is_of_package(name)) installed_twice.emplace(name, base.at(name).digest);
    } else if (!is_in_both || !contains(differences.alike, place.native())) {
      met_.insert(name);
      if (is_beside_the_code(differences, place)) continue;
      has_met_code_ = true;
      has_met_product |= !differences.versions.contains(place.lexically_relative("src"));
    }
  }
  for (const auto& [name, file] : base) {
    const auto other = head.find(name);
    if (other == head.end() || name.starts_with('{') || file.kind == WatchedFile::Kind::variable) continue;
    const bool is_behind = file.kind == WatchedFile::Kind::behind;
    if (is_behind && !name.substr(behind_mark.size()).starts_with('/')) continue;
    const Path path = absolute_path(campaign_folder / name.substr(is_behind ? behind_mark.size() : 0));
    if (is_ignored(differences.shared_by_intent, path)) continue;
    if (const size_t at = path.native().find("/.fingerprint/"); at != std::string::npos && has_own_named("Cargo.toml"))
      add_once(cargo_targets, Path(path.native().substr(0, at)).parent_path().native());
    if (was_used(file) && was_used(other->second)) shared.emplace(path, file.digest);
    if (has_met_change() && was_used(file) != was_used(other->second) &&
        (was_used(file) ? other->second : file).is_written())
      handed_over.push_back(path);
  }
  add_borrowed(differences, base, head, campaign_folder);
  add_borrowed(differences, head, base, campaign_folder);
  for (const std::string& file : std::views::keys(differences.versions)) {
    if (!has_own_file(file) && !is_prose(Path(file).filename().native())) unmet.push_back(file);
  }
  unmeasured = filtered(
      unmet, [&](const std::string& file) { return !has_met_product || !contains(differences.built_from, file); });
}

void JointUse::add_earlier_run(const Differences& differences, const WatchedFiles& run, const Path& campaign_folder) {
  const auto is_of_change = [&](const auto& file) {
    const Path source = Path(file.first).lexically_relative(PathNames::of_source);
    return was_used(file.second) && (met_.contains(file.first) || differences.versions.contains(source));
  };
  if (std::ranges::none_of(run, is_of_change)) return;
  for (const auto& [name, file] : run) {
    if (!file.is_written()) continue;
    const Path path = absolute_path(campaign_folder / name);
    if (shared.contains(path)) add_once(handed_over, path.native());
  }
}

void JointUse::add_own(const std::string& name) {
  own_.insert(name);
  own_folders_.insert(Path(name).parent_path());
}

// The finder of an editable install supplies any module that a checkout lacks.
void JointUse::add_borrowed(const Differences& differences, const WatchedFiles& side, const WatchedFiles& other,
                            const Path& campaign_folder) {
  std::multimap<Path, std::string> lacking;  // the digests, by their last names
  for (const std::string& name : own_) {
    if (!side.contains(name) && other.contains(name)) lacking.emplace(Path(name).filename(), other.at(name).digest);
  }
  for (const auto& [name, file] : side) {
    const auto [first, last] = lacking.equal_range(Path(name).filename());
    if (first == last || name.starts_with('{') || !file.has_content() || other.contains(name)) continue;
    const Path path = absolute_path(campaign_folder / name);
    const bool is_of_working_tree = is_below(path.native(), differences.work_tree.native()) && !is_of_package(path);
    const bool is_copy =
        path.filename() != "__init__.py" &&
        std::any_of(first, last, [&, &its = file.digest](const auto& own) { return own.second == its; });
    if ((is_of_working_tree || is_copy) && !is_ignored(differences.shared_by_intent, path)) borrowed.push_back(path);
  }
}

bool JointUse::has_own_file(const std::string& file) const { return own_.contains(PathNames::of_source + '/' + file); }

bool JointUse::has_own_named(const std::string& glob) const {
  const auto parts = std::ranges::count(glob, '/') + 1;
  return std::ranges::any_of(own_, [&](const std::string& name) {
    size_t start = name.size();
    for (auto left = parts; left > 0 && start != name.npos; --left) start = name.rfind('/', start - 1);
    return glob_match(glob, name.substr(start + 1));
  });
}

bool JointUse::has_own(const std::string& place) const { return own_.contains(PathNames::of_checkout + '/' + place); }

Strings JointUse::own_files() const {
  Strings files;
  for (const std::string& name : own_) {
    if (is_below(name, PathNames::of_source)) files.push_back(name.substr(PathNames::of_source.size() + 1));
  }
  return files;
}

bool JointUse::has_own_code() const {
  return std::ranges::any_of(own_, [](const Path& name) { return has_ending_of_code(name) || !name.has_extension(); });
}

bool JointUse::has_own_folder(const Path& folder) const {
  return own_folders_.contains(folder.empty() ? Path(PathNames::of_source) : PathNames::of_source / folder);
}

}  // namespace furlong
