#include "provenance/inputs.hpp"

#include "base/hash.hpp"
#include "process/digests.hpp"
#include "provenance/used_files.hpp"
#include "revisions/repository.hpp"
#include "revisions/snapshot.hpp"

namespace furlong {
namespace {

std::string inputs_setting(const std::string& campaign) { return "inputs of " + campaign; }

std::string differences_setting(const std::string& campaign) { return "differences of " + campaign; }
std::string sources_setting(const std::string& benchmark) { return "sources of " + benchmark; }
std::string ignored_setting(const std::string& benchmark) { return "ignored by " + benchmark; }

Node node_of(const std::map<std::string, std::string>& digests) {
  Node node = Node::of_kind(Node::Kind::map);
  for (const auto& [name, digest] : digests) node.items.emplace_back(Node::of_text(digest)).name = name;
  return node;
}

const std::string folder_setting = "folder";
const std::string uncommitted_setting = "uncommitted files";
const std::string refs_setting = "refs";

}  // namespace

std::string digest_of_settings(const Path& file) {
  if (file.extension() != ".yaml" && file.extension() != ".yml") return declared_digest(file).substr(0, 16);
  Node settings;
  try {
    settings = load_yaml(file);
  } catch (const Error&) {
    return declared_digest(file).substr(0, 16);  // it is being edited
  }
  std::erase_if(settings.items,
                [](const Node& setting) { return contains(Strings{"report", "budget", "stop-after"}, setting.name); });
  return digest(to_json(settings)).substr(0, 16);
}

Path campaign_folder(const Store& store) { return store.setting(folder_setting).scalar; }

Differences differences_of_revisions(const Store& store, const std::string& campaign) {
  return Differences::from_stored(store.setting(differences_setting(campaign)));
}

Strings uncommitted_files(const Store& store) { return store.setting(uncommitted_setting).texts(); }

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
    const ToolAnswer edited = edited_since(repository.git(), ref.scalar, uncommitted_files(store));
    for (const std::string_view file : split(edited.output, '\0')) {
      if (!file.empty() && !is_campaign(file) && !is_prose(Path(file).filename().native())) moved.emplace_back(file);
    }
  }
  return moved;
}

void save_inputs(StoreWriter& store, const PlanInputs& inputs) {
  const auto save = [&](const std::string& name, const auto& value) {
    store.save_setting(name, parse_json(to_json(value)));
  };
  store.save_setting(folder_setting, Node::of_text(inputs.folder));
  store.save_setting(differences_setting(inputs.campaign), inputs.differences.stored());
  save(uncommitted_setting, inputs.uncommitted);
  save(refs_setting, inputs.refs);
  if (inputs.campaign.empty()) return;
  store.save_setting(inputs_setting(inputs.campaign), node_of(inputs.digests));
  for (const auto& [name, own] : inputs.benchmarks) {
    std::map<std::string, std::string> sources = own.sources;
    const Node stored = own.has_other_builds ? store.setting(sources_setting(name)) : Node{};
    for (const Node& source : stored.items) sources.emplace(source.name, source.scalar);
    store.save_setting(sources_setting(name), node_of(sources));
    save(ignored_setting(name), own.ignored);
  }
}

InputCheck::InputCheck(const Store& store) {
  std::optional<WatchedFiles> written;
  for (const BenchmarkInfo& benchmark : store.definitions()) {
    const Path file = absolute_path(store.folder() / benchmark.campaign);
    if (benchmark.campaign.empty() || !file_stamp(file)) continue;
    if (!written) written = store.run_reader().written_files();
    const Path folder = file.parent_path();
    const PathNames names({folder, folder}, store.folder());
    const auto [check, is_new] = checks_.try_emplace(benchmark.campaign, names, *written);
    for (const Node& input : is_new ? store.setting(inputs_setting(benchmark.campaign)).items : std::vector<Node>{}) {
      // Format 2 has the digest of its bytes.
      const Path path = folder / input.name;
      if (file_stamp(path) && digest_of_settings(path) != input.scalar &&
          !declared_digest(path).starts_with(input.scalar))
        changed_campaigns_.push_back(input.name);
    }
    OfBenchmark& own = benchmarks_[benchmark.name] = {&check->second};
    for (const std::string& glob : store.setting(ignored_setting(benchmark.name)).texts())
      own.surroundings.ignored.push_back(names.path_of(glob));
    for (const Node& source : store.setting(sources_setting(benchmark.name)).items) {
      own.is_built = true;
      if (written->contains(source.name) || is_ignored(own.surroundings.ignored, names.path_of(source.name))) continue;
      const std::string now = content_digest(names.path_of(source.name));
      if (!now.empty() && now != source.scalar) own.changed_sources[source.name];
    }
  }
}

bool InputCheck::look_at(const std::string& benchmark, const Observation& observation, const std::string& host) {
  const auto found = benchmarks_.find(benchmark);
  if (found == benchmarks_.end() || observation.method == Observation::Method::none) return false;
  const OfBenchmark& own = found->second;
  WatchedFiles changes = own.check->changes(observation, host, own.surroundings);
  // A build would bring back what was cleaned away, and results often travel without their data.
  if (own.is_built || !is_this_host(host))
    std::erase_if(changes, [](const auto& change) { return change.second.kind == WatchedFile::Kind::absent; });
  changes.insert(own.changed_sources.begin(), own.changed_sources.end());
  changed_.insert(changes.begin(), changes.end());
  return !changes.empty();
}

Results without_changed_runs(Results results, const std::shared_ptr<InputCheck>& check, bool as_older) {
  results.for_each_set = [check, as_older, all = results.for_each_set](const auto& set_of,
                                                                       const Results::Visit& visit) {
    all(set_of, [&](std::vector<CellRuns>& cells) {
      for (CellRuns& each : cells) {
        std::vector<Run> older;
        std::erase_if(each.runs, [&](const Run& run) {
          const bool has_changed = check->look_at(run.benchmark, run.observation, run.host);
          if (has_changed && as_older && run.usable()) older.push_back(run);
          return has_changed;
        });
        if (each.runs.empty()) each.older = std::move(older);
      }
      visit(cells);
    });
  };
  return results;
}

}  // namespace furlong
