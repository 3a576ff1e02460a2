#include "provenance/inputs.hpp"

#include "provenance/code_files.hpp"
#include "revisions/checked_out.hpp"
#include "revisions/snapshot.hpp"

namespace furlong {
namespace {

std::string inputs_setting(const std::string& campaign) { return "inputs of " + campaign; }

const std::string folder_setting = "folder";
const std::string differing_setting = "differing files";
const std::string lists_setting = "list files";
const std::string refs_setting = "refs";
/// Stands among the refs for the working tree. No ref has a space in its name.
const std::string working_tree_ref = "working tree";

/// A build always runs, so only a command that does not build has to know what it is made of.
std::vector<Path> sources_of_builds(const Plan& plan) {
  const auto is_of_working_tree = [](const Builds::Build& build) { return build.revision == nullptr; };
  if (std::ranges::none_of(plan.builds().all(), is_of_working_tree)) return {};
  Candidates candidates;
  candidates.search(plan.project().root);
  return candidates.sources();
}

void save_revisions(StoreWriter& store, const Plan& plan) {
  Node names = Node::of_kind(Node::Kind::list);
  Node refs = Node::of_kind(Node::Kind::map);
  for (const Builds::Build& build : plan.builds().all()) {
    if (build.revision == nullptr || build.revision->stored_runs_only) continue;
    for (const std::string& file : plan.builds().differences_of(build))
      names.items.push_back(Node::of_text(Path(file).filename()));
    refs.set(build.revision->is_working_tree ? working_tree_ref : build.revision->ref,
             Node::of_text(build.revision->commit));
  }
  Node lists = Node::of_kind(Node::Kind::list);
  for (const Path& file : plan.campaign().list_files)
    lists.items.push_back(Node::of_text(plan.project().name_of(file)));
  store.save_setting(lists_setting, lists);
  store.save_setting(differing_setting, names);
  store.save_setting(refs_setting, refs);
}

}  // namespace

Path campaign_folder(const Store& store) { return store.setting(folder_setting).scalar; }

Strings list_file_names(const Store& store) { return store.setting(lists_setting).texts(); }

Strings differing_file_names(const Store& store) { return store.setting(differing_setting).texts(); }

Strings moved_revisions(const Store& store) {
  const Node refs = store.setting(refs_setting);
  const Path folder = campaign_folder(store);
  if (refs.items.empty() || !is_folder(folder) || !checked_out(folder)) return {};
  const Repository repository(folder, {});
  // A snapshot leaves the campaign's file as it was committed.
  const auto is_campaign = [benchmarks = store.definitions()](std::string_view file) {
    return std::ranges::any_of(
        benchmarks, [&](const BenchmarkInfo& each) { return Path(each.campaign).filename() == Path(file).filename(); });
  };
  Strings moved;
  for (const Node& ref : refs.items) {
    if (ref.name != working_tree_ref) {
      if (repository.git().find_commit(ref.name).value_or(ref.scalar) != ref.scalar) moved.push_back(ref.name);
      continue;
    }
    // What was untracked would show as deleted.
    const ToolAnswer edited = edited_since(repository.git(), ref.scalar);
    for (const std::string_view file : split(edited.output, '\0')) {
      if (!file.empty() && !is_campaign(file)) moved.emplace_back(file);
    }
  }
  return moved;
}

void save_inputs(StoreWriter& store, const Plan& plan) {
  store.save_setting(folder_setting, Node::of_text(plan.project().campaign));
  save_revisions(store, plan);
  const std::string& campaign = plan.definitions().front().campaign;
  if (campaign.empty()) return;
  const ProjectFolders project = plan.project();
  Node inputs = Node::of_kind(Node::Kind::map);
  const auto add = [&](const Path& file, const std::string& digest) {
    inputs.items.push_back(Node::of_text(digest));
    inputs.items.back().name = project.name_of(file);
  };
  add(absolute_path(plan.campaign().file), watched_digest(plan.campaign().file, false));
  for (const Path& file : plan.campaign().list_files) add(file, watched_digest(file, false));
  for (const Path& file : sources_of_builds(plan)) add(file, watched_digest(file, false));
  for (const auto& [file, digest] : plan.fingerprinter().files()) {
    if (project.holds(absolute_path(file))) add(absolute_path(file), digest);
  }
  store.save_setting(inputs_setting(campaign), inputs);
}

Strings changed_inputs(const Store& store, const Results& results) {
  std::set<std::string> changed;
  std::map<std::string, FileCheck> checks;  // by campaign
  for (const BenchmarkInfo& benchmark : results.benchmarks) {
    const Path file = absolute_path(store.folder() / benchmark.campaign);
    if (benchmark.campaign.empty() || checks.contains(benchmark.campaign) || !file_stamp(file)) continue;
    const Path folder = file.parent_path();
    checks.emplace(benchmark.campaign, FileCheck({folder, folder}, store.folder()));
    for (const Node& input : store.setting(inputs_setting(benchmark.campaign)).items) {
      // A file that is gone keeps its results.
      if (file_stamp(folder / input.name) && watched_digest(folder / input.name, false) != input.scalar)
        changed.insert(input.name);
    }
  }
  for (const Run& run : results.runs) {
    const auto check = checks.find(results.definition(run.benchmark).campaign);
    if (check == checks.end()) continue;
    for (const std::string& name : check->second.changed(run)) {
      if (path_exists(absolute_path(store.folder() / check->first).parent_path() / name)) changed.insert(name);
    }
  }
  for (const auto& [campaign, check] : checks) changed.insert(check.doubts().data.begin(), check.doubts().data.end());
  return {changed.begin(), changed.end()};
}

}  // namespace furlong
