#include "ingest/merge.hpp"

#include "model/layout.hpp"

namespace furlong {
namespace {

const std::string host_key = "host";

std::string host_of(const Store& source) {
  Strings hosts;
  for (const auto& [digest, facts] : source.machines()) add_once(hosts, facts.get(host_key));
  return hosts.size() == 1 ? hosts.front() : source.folder().stem().string();
}

Keys with_host(const Keys& cell, const std::string& host) {
  return cell.has(host_key) ? cell : cell.with({{host_key, host}});
}

/// A cell that a folder only planned says nothing about the runs that another one has of it.
std::set<std::string> cells_with_runs(const Store& source) {
  std::set<std::string> cells;
  source.for_each_run(Runs::current, [&](const Run& run) { cells.insert(cell_identity(run.benchmark, run.cell)); });
  return cells;
}

void refuse_clashes(const std::vector<MergeSource>& sources, const Selection& selection) {
  std::map<std::string, std::pair<std::string, const MergeSource*>> seen;
  for (const MergeSource& source : sources) {
    const Store store(source.folder);
    const std::set<std::string> measured = cells_with_runs(store);
    for (const StoredCell& cell : store.cells()) {
      const Keys keys = with_host(cell.keys, source.host);
      if (!measured.contains(cell_identity(cell.benchmark, cell.keys)) || !selection.keeps_cell(cell.benchmark, keys))
        continue;
      const auto& [fingerprint, other] =
          seen.try_emplace(cell_identity(cell.benchmark, keys), cell.fingerprint, &source).first->second;
      if (cell.keys.has(host_key) && source.is_named && other->host != source.host) {
        fail(
            "{} and {} both hold {}, whose own key 'host' leaves no place for their names; rename that axis, or leave "
            "out the names to pool the runs",
            other->folder.string(), source.folder.string(), cell_label(cell.benchmark, keys));
      }
      if (fingerprint == cell.fingerprint) continue;
      fail(
          "{0} and {1} both hold {2}, made with different commands or programs; give each a name, as in: one={0} "
          "two={1}",
          other->folder.string(), source.folder.string(), cell_label(cell.benchmark, keys));
    }
  }
}

/// A source may have moved on since it was last merged. But runs that it never had are another folder's, and its plan
/// would hide them.
void refuse_hiding(const Store& target, const MergeSource& source, const Selection& selection) {
  const Store store(source.folder);
  std::map<std::string, std::string> fingerprints;
  store.for_each_run(Runs::current, [&](const Run& run) {
    const Keys cell = with_host(run.cell, source.host);
    if (!run.imported && selection.keeps_cell(run.benchmark, cell))
      fingerprints[cell_identity(run.benchmark, cell)] = run.fingerprint;
  });
  target.for_each_run(Runs::current, [&](const Run& run) {
    const auto found = fingerprints.find(cell_identity(run.benchmark, run.cell));
    if (found == fingerprints.end() || found->second == run.fingerprint || store.has_run(run.id)) return;
    fail("{0} already holds {1}, made with different commands or programs; give {2} a name, as in: new={2}",
         short_path(target.folder()), cell_label(run.benchmark, run.cell), source.folder.string());
  });
}

/// A copied folder has runs of its original. Each belongs to the source in which it is still current.
using Owners = std::map<std::string, const MergeSource*>;

Owners owners_of_runs(const std::vector<MergeSource>& sources) {
  Owners owners;
  for (const MergeSource& source : sources) {
    Store(source.folder).for_each_run(Runs::current, [&](const Run& run) {
      const MergeSource* owner = owners.try_emplace(run.id, &source).first->second;
      if (with_host(run.cell, owner->host) == with_host(run.cell, source.host)) return;
      fail(
          "{} and {} hold the same runs, as one is a copy of the other; measure it again with --fresh, or give both "
          "one name",
          owner->folder.string(), source.folder.string());
    });
  }
  return owners;
}

void copy_logs(const Path& from, const Path& to) {
  for (const std::string& name : list_files(from)) {
    make_folders((to / name).parent_path());
    std::error_code error;
    std::filesystem::copy_file(from / name, to / name, std::filesystem::copy_options::overwrite_existing, error);
    errno = error.value();
    if (error) fail_system("copy", short_path(from / name));
  }
}

void take_in_plan(StoreWriter& store, const Store& source, const std::string& host, const Selection& selection) {
  for (size_t position = 0; BenchmarkInfo & definition : source.definitions()) {
    definition.campaign.clear();  // it is relative to the source
    store.save(definition, ++position);
  }
  for (const auto& [digest, facts] : source.machines()) store.save_machine(facts);
  if (store.setting("report").is_blank()) store.save_setting("report", source.setting("report"));
  const std::set<std::string> measured = cells_with_runs(source);
  std::set<std::string> planned;
  for (const StoredCell& cell : store.cells()) planned.insert(cell_identity(cell.benchmark, cell.keys));
  for (StoredCell& cell : source.cells()) {
    const bool has_runs = measured.contains(cell_identity(cell.benchmark, cell.keys));
    cell.keys = with_host(cell.keys, host);
    if (cell.fingerprint.empty() || !selection.keeps_cell(cell.benchmark, cell.keys)) continue;
    if (!has_runs && planned.contains(cell_identity(cell.benchmark, cell.keys))) continue;
    cell.command = source.command(cell.fingerprint);
    store.plan(cell, source.fingerprint_parts(cell.fingerprint));
  }
}

/// A round has only its selected members, or it would count as broken.
void take_in_rounds(StoreWriter& store, const Store& source, const std::string& host, const Selection& selection) {
  std::map<std::string, std::string> benchmarks;
  if (!selection.empty())
    source.for_each_run(Runs::stored, [&](const Run& run) { benchmarks[run.round_id] = run.benchmark; });
  source.for_each_round([&](Round& round) {
    for (Keys& member : round.members) member = with_host(member, host);
    std::erase_if(round.members,
                  [&](const Keys& member) { return !selection.keeps_cell(benchmarks[round.id], member); });
    if (!round.members.empty()) store.add(round);
  });
}

size_t take_in_folder(StoreWriter& store, const MergeSource& given, const Selection& selection, const Owners& owners) {
  const Store source(given.folder);
  const std::string& host = given.host;
  for (const Invocation& invocation : source.invocations()) store.add(invocation);
  store.add(Invocation{});
  take_in_plan(store, source, host, selection);
  take_in_rounds(store, source, host, selection);
  size_t added = 0;
  source.for_each_run(Runs::stored, [&](Run& run) {
    if (!selection.keeps_cell(run.benchmark, with_host(run.cell, host))) return;
    if (!run.state.current && owners.contains(run.id)) return;
    if (const std::optional<Keys> merged = store.cell_of_run(run.id)) {
      if (!run.state.current && *merged != with_host(run.cell, host)) return;
      if (*merged != with_host(run.cell, host)) {
        fail("{} was merged into {} under another name, '{}'; use that name, or a new folder",
             short_path(source.folder()), short_path(store.folder()), merged->get(host_key));
      }
      store.update(run);
    } else {
      run.cell = with_host(run.cell, host);
      if (run.imported) run.imported->identity = Keys{{host_key, host}}.identity() + run.imported->identity;
      // The path comes from a database that another person may have made.
      if (!layout::is_run_logs(run.logs.folder)) run.logs.folder.clear();
      if (!run.logs.folder.empty()) copy_logs(source.folder() / run.logs.folder, store.folder() / run.logs.folder);
      store.add(run);
      ++added;
    }
    if (run.state.replaced) store.set_aside(run.id, run.state.set_aside_by);
    store.set_outdated(run.id, run.state.outdated != 0);
  });
  store.commit();
  return added;
}

}  // namespace

size_t merge_results(std::vector<MergeSource>& sources, Selection selection, const Path& results) {
  Strings axes{host_key};
  std::set<Path> folders;
  for (MergeSource& source : sources) {
    const Store store(source.folder);
    if (path_exists(results) && std::filesystem::equivalent(source.folder, results)) {
      fail("{} cannot be merged into itself; name a new folder with -o", source.folder.string());
    }
    for (const std::string& axis : store.axes()) add_once(axes, axis);
    source.is_named = !source.host.empty();
    if (!source.is_named) source.host = host_of(store);
    if (!folders.insert(std::filesystem::canonical(source.folder)).second) {
      fail("{} is given twice; leave out one", source.folder.string());
    }
  }
  selection.resolve(axes, {});
  refuse_clashes(sources, selection);
  const Owners owners = owners_of_runs(sources);
  StoreWriter store(results);
  for (const MergeSource& source : sources) refuse_hiding(store, source, selection);
  size_t added = 0;
  for (const MergeSource& source : sources) added += take_in_folder(store, source, selection, owners);
  return added;
}

}  // namespace furlong
