#include "provenance/inputs.hpp"

#include "provenance/code_files.hpp"
#include "revisions/repository.hpp"
#include "revisions/snapshot.hpp"

namespace furlong {
namespace {

std::string inputs_setting(const std::string& campaign) { return "inputs of " + campaign; }

const std::string folder_setting = "folder";
const std::string differing_setting = "differing files";
const std::string lists_setting = "list files";
const std::string refs_setting = "refs";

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

void save_inputs(StoreWriter& store, const PlanInputs& inputs) {
  const auto save = [&](const std::string& name, const auto& value) {
    store.save_setting(name, parse_json(to_json(value)));
  };
  store.save_setting(folder_setting, Node::of_text(inputs.folder));
  save(lists_setting, inputs.list_files);
  save(differing_setting, inputs.differing_files);
  save(refs_setting, inputs.refs);
  if (inputs.campaign.empty()) return;
  Node digests = Node::of_kind(Node::Kind::map);
  for (const auto& [name, digest] : inputs.digests) digests.items.emplace_back(Node::of_text(digest)).name = name;
  store.save_setting(inputs_setting(inputs.campaign), digests);
}

InputCheck::InputCheck(const Store& store) {
  for (const BenchmarkInfo& benchmark : store.definitions()) {
    const Path file = absolute_path(store.folder() / benchmark.campaign);
    if (benchmark.campaign.empty() || checks_.contains(benchmark.campaign) || !file_stamp(file)) continue;
    const Path folder = file.parent_path();
    checks_.try_emplace(benchmark.campaign, folder, FileCheck({folder, folder}, store.folder()));
    for (const Node& input : store.setting(inputs_setting(benchmark.campaign)).items) {
      // A file that is gone keeps its results.
      if (file_stamp(folder / input.name) && watched_digest(folder / input.name, false) != input.scalar)
        changed_.insert(input.name);
    }
  }
}

void InputCheck::look_at(const BenchmarkInfo& benchmark, const Observation& observation, const std::string& host) {
  const auto found = checks_.find(benchmark.campaign);
  if (found == checks_.end()) return;
  auto& [folder, check] = found->second;
  for (const std::string& name : check.changed(observation, host)) {
    if (path_exists(folder / name)) changed_.insert(name);
  }
}

Strings InputCheck::changed() const {
  std::set<std::string> all = changed_;
  for (const auto& [campaign, check] : checks_)
    all.insert(check.second.doubts().data.begin(), check.second.doubts().data.end());
  return {all.begin(), all.end()};
}

}  // namespace furlong
