#include "provenance/fingerprint.hpp"

#include <array>

#include "base/hash.hpp"

namespace furlong {
namespace {

struct PartInfo {
  Part part;
  std::string_view name;  ///< It is stored, so it must not change.
  bool is_behind_wrapper = false;
  bool is_built = false;
  bool says_which_code = false;  ///< And not how it is run.
};

constexpr std::array part_table{
    PartInfo{Part::command, "command"},
    PartInfo{Part::environment, "environment"},
    PartInfo{Part::folder, "folder"},
    PartInfo{Part::shell, "shell"},
    PartInfo{Part::wrapper, "wrapper"},
    PartInfo{Part::hook, " command"},
    PartInfo{.part = Part::image, .name = "image", .is_behind_wrapper = true, .says_which_code = true},
    PartInfo{.part = Part::program, .name = "program", .is_behind_wrapper = true, .is_built = true},
    PartInfo{.part = Part::script, .name = "script", .is_behind_wrapper = true, .is_built = true},
    PartInfo{
        .part = Part::service_image, .name = "service's image", .is_behind_wrapper = true, .says_which_code = true},
    PartInfo{.part = Part::service_program, .name = "service's program", .is_behind_wrapper = true, .is_built = true},
    PartInfo{.part = Part::service_script, .name = "service's script", .is_behind_wrapper = true, .is_built = true},
    PartInfo{.part = Part::revision, .name = "revision", .says_which_code = true},
    PartInfo{Part::axis_file, " file"},
    PartInfo{Part::dependencies, "files under 'depends'"},
    PartInfo{Part::ignored_exit_status, "use of -i"},
    PartInfo{Part::input, "input"},
    PartInfo{Part::output_of_warm_up, "use of --same-output"},
    PartInfo{Part::measure, "measure"},
    PartInfo{.part = Part::build_outcome, .name = "build outcome", .is_built = true},
    PartInfo{.part = Part::build, .name = "build", .is_built = true},
};

std::string_view name_of(Part part) { return std::ranges::find(part_table, part, &PartInfo::part)->name; }

Strings parts_where(bool PartInfo::* trait) {
  Strings names;
  for (const PartInfo& info : part_table) {
    if (info.*trait) names.emplace_back(info.name);
  }
  return names;
}

}  // namespace

void Fingerprint::set(Part part, std::string value, const std::string& owner) {
  parts.set(owner + std::string(name_of(part)), std::move(value));
}

bool Fingerprint::has(Part part) const { return parts.has(name_of(part)); }

std::string Fingerprint::get(Part part) const { return parts.get(name_of(part)); }

std::string Fingerprint::digest() const { return furlong::digest(parts.identity()); }

bool Fingerprint::is_part_of(const Fingerprint& other) const {
  const Strings hidden = parts_where(&PartInfo::is_behind_wrapper);
  return other.parts.includes(parts) && other.parts.without(hidden) == parts.without(hidden);
}

Fingerprint Fingerprint::of_settings(bool with_script) const {
  Fingerprint settings{before_build().parts.without(parts_where(&PartInfo::says_which_code))};
  if (with_script) settings.set(Part::script, get(Part::script));
  return settings;
}

Fingerprint Fingerprint::before_build() const { return {parts.without(parts_where(&PartInfo::is_built))}; }

std::string Fingerprint::why_not_keep(const Fingerprint& older) const {
  if (has(Part::build_outcome) || older.has(Part::build_outcome)) return "the build fails";
  if (!is_whole) return "the wrapper cannot be entered";
  if (get(Part::revision) != older.get(Part::revision)) return "they are of another revision";
  return get(Part::measure) != older.get(Part::measure) ? "they have another measure" : "";
}

Keys Fingerprint::surroundings() const {
  Keys kept = of_settings(false).parts;
  for (const Part part : {Part::command, Part::dependencies}) kept.erase(name_of(part));
  for (const std::string& name : kept.names()) {
    if (name.ends_with(name_of(Part::axis_file))) kept.erase(name);
  }
  return kept;
}

Strings Fingerprint::axis_files() const {
  Strings digests;
  for (const auto& [name, value] : parts) {
    if (name.ends_with(name_of(Part::axis_file))) digests.push_back(value);
  }
  std::ranges::sort(digests);
  return digests;
}

bool Fingerprint::differs_only_in_files_from(const Fingerprint& older) const {
  return std::ranges::all_of(std::array{Part::command, Part::revision, Part::build_outcome},
                             [&](Part part) { return get(part) == older.get(part); }) &&
         surroundings() == older.surroundings();
}

std::string Fingerprint::difference_from(const Keys& older_parts) const {
  const Fingerprint older{older_parts};
  if (has(Part::build_outcome) != older.has(Part::build_outcome)) {
    return has(Part::build_outcome) ? "the build fails" : "the build works again";
  }
  if (get(Part::revision) != older.get(Part::revision)) return "the revision changed";
  const Strings changed = older_parts.names_unlike(parts);
  return changed.empty() ? "the wrapper works again" : "the " + join(changed, " and the ") + " changed";
}

}  // namespace furlong
