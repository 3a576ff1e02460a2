// What tells the checkouts and builds of a plan's revisions apart.

#include <set>
#include "base/json.hpp"
#include "builds/builds.hpp"
#include "process/digests.hpp"
#include "provenance/compiled.hpp"
#include "provenance/extensions.hpp"
#include "provenance/packages.hpp"
#include "provenance/placeless.hpp"

namespace furlong {
namespace {

using BuildList = std::vector<const Builds::Build*>;

std::string version_of(const Path& file) {
  const std::optional<FileStamp> stamp = file_stamp(file);
  if (!stamp) return Differences::absent;
  return stamp->size == 0 ? Differences::empty : content_digest(file);
}

void add_packages(Differences& differences, const std::string& file, const BuildList& builds) {
  const auto text_in = [&](const Builds::Build* build) {
    const Path list = build->slot.source() / file;
    return file_stamp(list) ? read_file(list, size_t{1} << 34U) : "";
  };
  for (const std::string& word : words_of_changed_entries(mapped(builds, text_in)))
    differences.packages[word].push_back(file);
}

void add_file(Differences& differences, const std::string& file, const BuildList& builds,
              const Builds::Passes& passes) {
  if (differences.versions.contains(file)) return;
  Strings versions;
  for (const Builds::Build* build : builds) add_once(versions, version_of(build->slot.source() / file));
  if (versions.size() < 2 || passes(differences.work_tree / file, versions.front() == Differences::absent)) return;
  differences.versions[file] = versions;
  if (lists_packages(file)) add_packages(differences, file, builds);
  if (Strings names = functions_shaped_by(builds.front()->slot.source(), file); !names.empty()) {
    differences.functions[file] = std::move(names);
    const auto [literals, is_new] = differences.literals.try_emplace(Path(file).parent_path());
    if (is_new) literals->second = literals_in(builds.front()->slot.source() / literals->first);
  }
  add_importers(differences, builds.back()->slot.source(), file);
  if (!is_prose(Path(file).filename().native())) {
    for (const std::string& name : python_packages_made_of(builds.front()->slot.source(), file))
      add_once(differences.python_packages, name);
  }
  const Path folder = Path(file).parent_path();
  if (differences.folders.contains(folder)) return;
  std::set<std::string> entries;
  for (const Builds::Build* build : builds) {
    std::error_code error;
    for (const Path& entry : std::filesystem::directory_iterator(build->slot.source() / folder, error))
      entries.insert(entry.filename());
  }
  differences.folders[folder] = listed(entries);
  Path package = folder;
  while (!package.empty() && !path_exists(builds.back()->slot.source() / package / "package.json"))
    package = package.parent_path();
  const Node manifest =
      parse_json_prefix(read_if_possible(builds.back()->slot.source() / package / "package.json")).value;
  if (const Node* name = manifest.is_map() ? manifest.find("name") : nullptr)
    add_once(differences.own_packages, name->scalar);
}

void add_programs(Differences& differences, const BuildList& builds) {
  std::map<std::string, Strings> digests;  // by their place in a slot
  for (const Builds::Build* build : builds) {
    const Path slot = real_path(build->slot.folder);
    for (const Path& folder : {build->slot.source(), build->slot.build()}) {
      for (const Path& program : programs_in(folder)) {
        // A link into the system, as in an environment of Python, is no product.
        if (is_below(real_path(program).native(), slot.native()))
          add_once(digests[program.lexically_relative(build->slot.folder)], content_digest(program));
      }
    }
  }
  for (const auto& [place, all] : digests) {
    const bool is_committed = differences.versions.contains(Path(place).lexically_relative("src"));
    if (std::optional<Strings> libraries = CompiledFile(builds.back()->slot.folder / place).libraries())
      differences.libraries[place] = std::move(*libraries);
    if (all.size() < 2) continue;
    Strings versions;
    for (const Builds::Build* build : builds)
      add_once(versions, placeless_digest(build->slot.folder / place, build->slot.folder));
    if (versions.size() == 1) {
      differences.alike.push_back(place);
    } else {
      add_once(is_committed ? differences.programs : differences.products, Path(place).filename().native());
      if (is_python_extension(place)) add_importers(differences, builds.back()->slot.source(), Path(place).filename());
    }
  }
}

/// Notes the outermost folder of this installed file that the checkout lacks.
void add_lacking_packages(Differences& differences, const Path& checkout, const std::string& file) {
  if (!differences.lacking_packages.empty() && is_below(file, differences.lacking_packages.back())) return;
  const Path packages =
      Path(split_at_packages(differences.work_tree / file).first).lexically_relative(differences.work_tree);
  for (Path folder; const Path& part : packages) {
    folder /= part;
    if (!path_exists(checkout / folder)) return differences.lacking_packages.push_back(folder);
  }
}

void add_what_was_built_by_hand(Differences& differences, const Git& git, const BuildList& builds,
                                const Builds::IsNamed& is_named) {
  const Path& root = differences.work_tree;
  for (const bool is_ignored : {true, false}) {
    Strings listing{"ls-files", "-z", "--others", "--exclude-standard"};
    if (is_ignored) listing.emplace_back("--ignored");
    for (const std::string& name : git.list(listing)) {
      const Path file = root / name;
      if (is_of_package(file)) {
        add_lacking_packages(differences, builds.back()->slot.source(), name);
        continue;
      }
      if (name.ends_with("version.py")) continue;  // that only names a release
      const bool is_program = is_program_or_library(file) || file.extension() == ".node";
      if (!(is_program || has_ending_of_code(file)) || !(is_ignored || is_compiled(file)) ||
          is_installed_below(root, file))
        continue;
      differences.built_by_hand.push_back(name);
      const auto has_it = [&](const Builds::Build* build) { return path_exists(build->slot.source() / name); };
      if (is_program && std::ranges::none_of(builds, has_it)) {
        differences.only_built_by_hand.push_back(name);
        if (is_python_extension(name)) add_importers(differences, builds.front()->slot.source(), name);
      }
      if (is_named(file) && !is_compiled(file)) differences.drivers.push_back(name);
    }
  }
}

void add_what_builds_did(Differences& differences, const BuildList& builds) {
  const auto without_products = [](const Observation& inputs) {
    WatchedFiles files = inputs.files ? *inputs.files : WatchedFiles{};
    std::erase_if(files, [](const auto& file) { return file.second.is_written(); });  // the first build fetches for all
    return files;
  };
  const WatchedFiles of_first = without_products(builds.front()->stored_inputs());
  for (const Builds::Build* build : builds) {
    for (const auto& [file, entry] : files_listed_in(build->slot.installed()))
      add_once(differences.installed[file], entry.digest);
    if (build->revision->content == builds.front()->revision->content) continue;
    const Observation seen = build->stored_inputs();
    const WatchedFiles inputs = without_products(seen);
    const bool is_untraced = build->is_given || (build->command && seen.method != Observation::Method::observed);
    for (const std::string& file : std::views::keys(differences.versions)) {
      if (inputs.contains(PathNames::of_source + '/' + file)) add_once(differences.built_from, file);
      const std::string folder = (PathNames::of_source / Path(file)).remove_filename();
      const auto beside = inputs.lower_bound(folder);
      if (is_untraced || (beside != inputs.end() && beside->first.starts_with(folder)))
        add_once(differences.may_be_built, file);
    }
    add_sharing_of_builds(differences, of_first, inputs, build->slot.source());
  }
}

}  // namespace

Differences Builds::differences(const Strings& shared_by_intent, const Passes& passes, const IsNamed& is_named) const {
  BuildList builds;
  for (const Build& build : builds_) {
    if (build.revision != nullptr && !build.revision->stored_runs_only && build.slot.is_finished())
      builds.push_back(&build);
  }
  if (builds.empty()) return {};
  if (builds.size() == 1) return {.ignored = repository_->ignored()};
  Differences differences{.work_tree = real_path(repository_->git().work_tree()), .shared_by_intent = shared_by_intent};
  for (const Build* build : builds) {
    differences.slots.push_back(real_path(build->slot.folder));
    for (const std::string& name : differences_of(*build)) {
      if (repository_->is_campaign_file(repository_->git().work_tree() / name)) continue;
      add_file(differences, name, builds, passes);
      for (const std::string& file : list_files(build->slot.source() / name)) {  // of a submodule
        if (file != ".git" && !file.starts_with(".git/")) add_file(differences, Path(name) / file, builds, passes);
      }
    }
  }
  differences.ignored = repository_->ignored();
  add_programs(differences, builds);
  add_what_was_built_by_hand(differences, repository_->git(), builds, is_named);
  add_what_builds_did(differences, builds);
  return differences;
}

}  // namespace furlong
