#include "store/store.hpp"

#include <unistd.h>

#include <unordered_set>

#include "base/hash.hpp"
#include "base/json.hpp"
#include "model/harmoniser.hpp"
#include "model/layout.hpp"
#include "store/schema.hpp"

namespace furlong {
namespace {

Database::Access access_for_reading(const Path& folder) {
  if (!Store::exists(folder)) {
    fail("there are no results in {}; name a results folder, or make one with 'furlong run' or 'furlong import'",
         short_path(folder));
  }
  // Reading in WAL mode needs a side file, which a read-only folder has no room for. It needs none if no log is
  // pending.
  const bool frozen = access(folder.c_str(), W_OK) != 0 && !path_exists(layout::database(folder).concat("-wal"));
  return frozen ? Database::Access::frozen : Database::Access::existing;
}

/// Few sets of keys are shared by many rows, so each is parsed once.
class KeySets {
 public:
  explicit KeySets(const Database& database) : database_(database) {}

  const Keys& at(int64_t id) {
    if (known_.size() > 50'000) known_.clear();
    const auto [entry, is_new] = known_.try_emplace(id);
    if (is_new) {
      Query row = database_.query("SELECT json FROM key_sets WHERE id = ?", id);
      if (row.step()) entry->second = parse_json(row.text()).keys();
    }
    return entry->second;
  }

 private:
  const Database& database_;
  std::unordered_map<int64_t, Keys> known_;
};

void read_run_columns(Query& row, Run& run) {
  run.id = row.text();
  run.benchmark = row.text();
  run.fingerprint = row.text();
  run.commit = row.text();
  run.round_id = row.text();
  run.round = static_cast<int>(row.integer());
  run.attempt = static_cast<int>(row.integer());
  run.started_ms = row.integer();
  run.host = row.text();
  run.machine = row.text();
  run.ending.status = row.text();
  run.ending.note = row.text();
  run.status = row.text();
  run.ending.exit_code = row.maybe<int>();
  run.ending.signal = row.maybe<int>();
  run.evidence = row.text();
  run.logs.folder = row.text();
  run.logs.files = static_cast<int>(row.integer());
  Run::ImportedLog imported{row.text(), row.text()};
  if (!imported.identity.empty()) run.imported = std::move(imported);
  run.reading = row.text();
  if (const std::string promoted = row.text(); promoted != "[]") run.promoted = parse_json(promoted).texts();
  run.load.other_cores = row.maybe<double>();
  run.load.swapped_pages = row.maybe<int64_t>();
  run.invocation = row.text();
  run.purpose = static_cast<Purpose>(row.integer());
  run.state.current = row.integer() != 0;
  run.state.replaced = row.integer() != 0;
}

Strings names_in(const Database& database, std::string_view sql) {
  Strings names;
  for (Query row = database.query(sql); row.step();) {
    for (const Node& member : parse_json(row.text()).items) add_once(names, member.name);
  }
  return names;
}

}  // namespace

bool Store::exists(const Path& folder) { return path_exists(layout::database(folder)); }

Store::Store(const Path& folder, Database::Access access)
    : folder_(absolute_path(folder)), database_(layout::database(folder_), access) {
  // Fingerprints are looked up in no order, so with the default of 2 MB large results would read the disk for each.
  database_.script("PRAGMA cache_size = -64000");
}

Store::Store(const Path& folder) : Store(folder, access_for_reading(folder)) {
  // Only a writer changes the format: the folder may be read-only, or an older furlong may be at work in it.
  if (needs_migration(database_)) database_.detach_from_file();
  migrate(database_);
  database_.script("BEGIN");
}

std::map<std::string, Strings> Store::promoted_facts() const {
  std::map<std::string, Strings> promoted;
  for (Query row =
           database_.query("SELECT DISTINCT benchmark, promoted FROM run_states WHERE promoted <> '[]' AND is_current");
       row.step();) {
    Strings& names = promoted[row.text()];
    for (const std::string& name : parse_json(row.text()).texts()) add_once(names, name);
  }
  return promoted;
}

void Store::for_each_run(Runs which, const std::function<void(Run&)>& visit) const {
  std::unordered_set<std::string> broken_rounds;
  for (Query row = database_.query("SELECT round_id FROM runs JOIN rounds ON rounds.id = round_id GROUP BY round_id "
                                   "HAVING sum(ending NOT IN ('interrupted', 'lost')) < size");
       row.step();) {
    broken_rounds.insert(row.text());
  }
  Harmoniser harmoniser(promoted_facts());
  KeySets key_sets(database_);
  const std::string_view wanted = which == Runs::current    ? "is_current"
                                  : which == Runs::reusable ? "NOT replaced AND status <> 'interrupted'"
                                                            : "1";
  Query rows =
      database_.query(fmt::format("SELECT number, keys, id, benchmark, fingerprint, git_commit, round_id, round, "
                                  "attempt, started_ms, host, machine, ending, "
                                  "ending_note, status, exit_code, signal, evidence, logs, log_files, source, origin, "
                                  "reading, promoted, other_load, swapped, invocation, purpose, "
                                  "is_current, replaced FROM run_states WHERE {} ORDER BY number",
                                  wanted));
  while (rows.step()) {
    const int64_t number = rows.integer();
    Run run;
    run.cell = parse_json(rows.text()).keys();
    read_run_columns(rows, run);
    run.state.paired = !run.round_id.empty() && !broken_rounds.contains(run.round_id);
    Query row = database_.query(
        "SELECT metric, keys, value, unit, stddev, n, facts, source FROM measurements WHERE run = ? ORDER BY position",
        number);
    while (row.step()) {
      run.measurements.push_back({row.text(), key_sets.at(row.integer()), row.maybe<double>(), row.text(),
                                  row.maybe<double>(), row.maybe<int64_t>(), key_sets.at(row.integer()),
                                  static_cast<Source>(row.integer())});
    }
    if (which == Runs::current || which == Runs::all) harmoniser.apply(run);
    visit(run);
  }
}

Results Store::load(Runs which) const {
  Results results{definitions(), cells(), {}, machines()};
  for_each_run(which, [&](Run& run) {
    for (Measurement& measurement : run.measurements) measurement.facts = {};  // large, and no report shows them
    results.runs.push_back(std::move(run));
  });
  return results;
}

std::vector<BenchmarkInfo> Store::definitions() const {
  std::vector<BenchmarkInfo> definitions;
  for (Query row = database_.query("SELECT name, definition FROM benchmarks ORDER BY position, name"); row.step();) {
    const std::string name = row.text();
    const Node stored = parse_json(row.text());
    definitions.push_back({name, Metrics::from_stored(stored.at("metrics")), stored.at("compare").texts(),
                           stored.at("baseline").keys(), stored.at("output_keys").texts(),
                           stored.at("imported").boolean(), stored.at("notes").texts()});
  }
  return definitions;
}

std::vector<StoredCell> Store::cells() const {
  std::vector<StoredCell> cells;
  Query row = database_.query(
      "SELECT benchmark, keys, fingerprint, nullif(rounds, 0) FROM cells "
      "WHERE fingerprint IS NOT NULL OR id IN (SELECT cell FROM runs WHERE origin <> '' AND NOT replaced) ORDER BY "
      "position, id");
  while (row.step()) {
    cells.push_back({row.text(), parse_json(row.text()).keys(), row.text(), "", row.maybe<int>()});
  }
  return cells;
}

void Store::add_commands(std::vector<StoredCell>& cells) const {
  for (StoredCell& cell : cells) cell.command = command(cell.fingerprint);
}

std::vector<StoredCell> Store::failed_cells() const {
  std::vector<StoredCell> cells;
  Query row = database_.query(
      "SELECT DISTINCT benchmark, keys FROM run_states WHERE status <> 'ok' AND origin = '' AND is_current");
  while (row.step()) cells.push_back({row.text(), parse_json(row.text()).keys()});
  return cells;
}

void Store::for_each_round(const std::function<void(Round&)>& visit) const {
  for (Query row = database_.query("SELECT id, seed, members FROM rounds"); row.step();) {
    Round round{row.text(), std::stoull(row.text()), {}};
    for (const Node& member : parse_json(row.text()).items) round.members.push_back(member.keys());
    visit(round);
  }
}

std::map<std::string, Keys> Store::machines() const {
  std::map<std::string, Keys> machines;
  for (Query row = database_.query("SELECT digest, facts FROM machines"); row.step();) {
    Keys& facts = machines[row.text()];
    facts = parse_json(row.text()).keys();
  }
  return machines;
}

Strings Store::axes() const { return names_in(database_, "SELECT keys FROM cells ORDER BY position, id"); }

Strings Store::output_keys() const {
  Strings names =
      names_in(database_, "SELECT json FROM key_sets WHERE id IN (SELECT keys FROM measurements) ORDER BY id");
  for (const BenchmarkInfo& definition : definitions()) {
    for (const std::string& name : definition.output_keys) add_once(names, name);
  }
  return names;
}

std::map<std::string, std::map<std::string, std::string>> Store::file_names() const {
  std::map<std::string, std::map<std::string, std::string>> names;
  for (Query row = database_.query("SELECT axis, path, name FROM file_names"); row.step();) {
    auto& of_axis = names[row.text()];
    std::string& name = of_axis[row.text()];
    name = row.text();
  }
  return names;
}

Keys Store::fingerprint_parts(const std::string& fingerprint) const {
  Query row = database_.query("SELECT parts FROM fingerprints WHERE digest = ?", fingerprint);
  return row.step() ? parse_json(row.text()).keys() : Keys{};
}

std::string Store::command(const std::string& fingerprint) const {
  Query row = database_.query("SELECT command FROM fingerprints WHERE digest = ?", fingerprint);
  return row.step() ? row.text() : "";
}

Node Store::setting(const std::string& name) const {
  Query row = database_.query("SELECT value FROM settings WHERE name = ?", name);
  return row.step() ? parse_json(row.text()) : Node{};
}

bool Store::has_run(const std::string& id) const {
  return database_.number("SELECT 1 FROM runs WHERE id = ?", id).has_value();
}

std::string machine_digest(const Keys& facts) { return digest(facts.identity()); }

std::optional<Keys> Store::cell_of_run(const std::string& id) const {
  Query row = database_.query("SELECT keys FROM run_states WHERE id = ?", id);
  return row.step() ? std::optional(parse_json(row.text()).keys()) : std::nullopt;
}

}  // namespace furlong
