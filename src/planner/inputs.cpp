#include "planner/inputs.hpp"

#include "observer/code_files.hpp"

namespace furlong {
namespace {

std::string inputs_setting(const std::string& campaign) { return "inputs of " + campaign; }

}  // namespace

void save_inputs(StoreWriter& store, const Plan& plan) {
  store.save_setting(folder_setting, Node::of_text(plan.project().campaign));
  const std::string& campaign = plan.definitions().front().campaign;
  if (campaign.empty()) return;
  const ProjectFolders project = plan.project();
  Node inputs = Node::of_kind(Node::Kind::map);
  const auto add = [&](const Path& file, const std::string& digest) {
    inputs.items.push_back(Node::of_text(digest));
    inputs.items.back().name = project.name_of(file);
  };
  add(absolute_path(plan.campaign().file), watched_digest(plan.campaign().file, false));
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
  return {changed.begin(), changed.end()};
}

}  // namespace furlong
