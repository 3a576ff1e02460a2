#include "store/store.hpp"

#include <unistd.h>

#include "base/hash.hpp"
#include "model/layout.hpp"
#include "store/definitions.hpp"
#include "store/migrations.hpp"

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

constexpr std::string_view from_shown_cells =
    "FROM cells WHERE fingerprint IS NOT NULL OR id IN (SELECT cell FROM runs WHERE origin <> '' AND NOT replaced) "
    "ORDER BY position, id";

StoredCell cell_in(Query& row) { return {row.text(), parse_json(row.text()).keys(), row.text(), "", row.maybe<int>()}; }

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
    : folder_(absolute_path(folder)), database_(layout::database(folder_), access) {}

/// Cells, their fingerprints and sets of keys are looked up in no order, so a small cache would read the disk for each.
/// Runs are read in order, so a large one would only fill up with those that are out of date.
void Store::fit_cache(int64_t most_kib) const {
  const int64_t rows = database_.number("SELECT max(id) FROM cells").value_or(0) +
                       database_.number("SELECT max(id) FROM key_sets").value_or(0);
  database_.script(fmt::format("PRAGMA cache_size = -{}", std::clamp<int64_t>(rows / 2, 256, most_kib)));
}

void Store::recall_private_texts() const {
  for (Query row = database_.query("SELECT text, stand_in, is_folder FROM private_texts"); row.step();) {
    keep_private({row.text(), row.text(), row.integer() != 0});
  }
}

Store::Store(const Path& folder) : Store(folder, access_for_reading(folder)) {
  // Only a writer changes the format: the folder may be read-only, or an older furlong may be at work in it.
  if (needs_migration(database_)) database_.detach_from_file();
  migrate(database_);
  fit_cache();
  database_.script("BEGIN");
  recall_private_texts();
}

Normaliser Store::normaliser_of_keys() const {
  Normaliser normaliser;
  Query row =
      database_.query("SELECT DISTINCT benchmark, promoted FROM run_states WHERE promoted <> '[]' AND is_current");
  while (row.step()) {
    Run run;
    run.benchmark = row.text();
    run.promoted = parse_json(row.text()).texts();
    normaliser.learn_keys(run);
  }
  return normaliser;
}

Normaliser Store::normaliser() const {
  Normaliser normaliser = normaliser_of_keys();
  // Only the first usable run that has a metric settles anything. The measurements of the others are not read.
  const std::string_view firsts =
      "number IN (WITH usable AS MATERIALIZED ("
      "  SELECT number, benchmark FROM run_states WHERE is_current AND status IN ('ok', 'partial')) "
      "SELECT min(number) FROM usable CROSS JOIN measurements ON run = number "
      "WHERE value IS NOT NULL GROUP BY benchmark, metric)";
  RunReader(database_).for_each(firsts, [&](Run& run) { normaliser.apply(run); });
  return normaliser;
}

void Store::for_each_run(Runs which, const std::function<void(Run&)>& visit) const {
  RunReader reader(database_);
  if (which == Runs::stored) return reader.for_each("1", visit);
  if (which == Runs::reusable) return reader.for_each("NOT replaced AND status <> 'interrupted'", visit);
  Normaliser normaliser = normaliser_of_keys();
  std::multimap<int64_t, Run> shuffled;  // by the place of their cells in the plan
  const auto visit_shuffled = [&] {
    for (auto& [position, run] : std::exchange(shuffled, {})) visit(run);
  };
  reader.for_each(which == Runs::current ? "is_current" : "1", [&](Run& run) {
    normaliser.apply(run);
    if (!shuffled.empty() && shuffled.begin()->second.shuffle_id != run.shuffle_id) visit_shuffled();
    if (run.shuffle_id.empty()) return visit(run);
    const std::optional<int64_t> position = database_.number(
        "SELECT position FROM cells WHERE benchmark = ? AND identity = ?", run.benchmark, run.cell.identity());
    shuffled.emplace(position.value_or(0), std::move(run));
  });
  visit_shuffled();
}

Results Store::results() const {
  return {.benchmarks = definitions(),
          .machines = machines(),
          .for_each_set = std::bind_front(&Store::for_each_set, this),
          .command_of = std::bind_front(&Store::command, this),
          .has_rounds = database_.number("SELECT 1 FROM rounds LIMIT 1").has_value(),
          .folder = folder()};
}

void Store::for_each_set(const Results::SetOf& set_of, const Results::Visit& visit) const {
  database_.script("PRAGMA cache_size = -500");               // the rows are read in order
  std::vector<std::vector<std::pair<int64_t, size_t>>> sets;  // the row and the position of each cell
  {
    Sets<std::pair<int64_t, size_t>> sorted;  // its identities are freed before any run is read
    Query row = database_.query(fmt::format("SELECT id, benchmark, keys {}", from_shown_cells));
    for (size_t position = 0; row.step(); ++position) {
      const int64_t id = row.integer();
      const std::string benchmark = row.text();
      sorted.add(set_of(benchmark, parse_json(row.text()).keys()), {id, position});
    }
    sets = std::move(sorted.all);
  }
  const auto retried = retried_runs();
  Normaliser normaliser = this->normaliser();
  RunReader reader(database_);
  for (const auto& rows : sets) {
    std::vector<CellRuns> cells;
    for (const auto& [id, position] : rows) {
      Query row = database_.query("SELECT benchmark, keys, fingerprint, nullif(rounds, 0) FROM cells WHERE id = ?", id);
      row.step();
      CellRuns& cell = cells.emplace_back(CellRuns{cell_in(row), position});
      if (retried.contains(id)) cell.retried = retried.at(id);
      reader.for_each_current(id, [&](Run& run) { normaliser.apply(cell.runs.emplace_back(std::move(run))); });
    }
    visit(cells);
  }
  fit_cache(16'000);  // what was read is in memory now too
}

std::vector<BenchmarkInfo> Store::definitions() const {
  std::vector<BenchmarkInfo> definitions;
  for (Query row = database_.query("SELECT name, definition FROM benchmarks ORDER BY position, name"); row.step();) {
    const std::string name = row.text();
    definitions.push_back(definition_from_text(name, row.text()));
  }
  return definitions;
}

std::vector<Invocation> Store::invocations() const {
  std::vector<Invocation> invocations;
  Query row = database_.query("SELECT id, started_ms, git_commit, dirty FROM invocations ORDER BY number");
  while (row.step()) invocations.push_back({row.text(), row.integer(), row.text(), row.integer() != 0});
  return invocations;
}

std::vector<StoredCell> Store::cells() const {
  std::vector<StoredCell> cells;
  Query row =
      database_.query(fmt::format("SELECT benchmark, keys, fingerprint, nullif(rounds, 0) {}", from_shown_cells));
  while (row.step()) cells.push_back(cell_in(row));
  return cells;
}

std::vector<StoredCell> Store::failed_cells() const {
  std::vector<StoredCell> cells;
  Query row = database_.query(
      "SELECT DISTINCT benchmark, keys FROM run_states WHERE status <> 'ok' AND origin = '' AND is_current");
  while (row.step()) cells.push_back({row.text(), parse_json(row.text()).keys()});
  return cells;
}

void Store::for_each_cell_with(WhichRuns runs, const std::function<void(StoredCell)>& visit) const {
  Query row = database_.query(
      fmt::format("SELECT benchmark, keys FROM cells WHERE id IN (SELECT cell FROM runs {}) ORDER BY id",
                  runs == WhichRuns::any ? "" : "WHERE NOT replaced AND status <> 'interrupted' AND origin = ''"));
  while (row.step()) visit({row.text(), parse_json(row.text()).keys()});
}

std::unordered_set<std::string> Store::ids_of_current_runs() const {
  std::unordered_set<std::string> ids;
  for (Query row = database_.query("SELECT id FROM run_states WHERE is_current"); row.step();) ids.insert(row.text());
  return ids;
}

std::map<int64_t, std::vector<RetriedRuns>> Store::retried_runs() const {
  // A retry counts its attempts on. --retry-failed and --fresh start again at 1, and so end the search.
  Query row = database_.query(
      "SELECT cell, status, count(*) FROM run_states AS failed "
      "WHERE replaced AND status NOT IN ('ok', 'interrupted') AND purpose = 0 AND ("
      "  SELECT status = 'ok' AND attempt > failed.attempt FROM run_states "
      "  WHERE cell = failed.cell AND round = failed.round AND number > failed.number "
      "    AND (is_current OR attempt <= failed.attempt) ORDER BY number LIMIT 1) "
      "GROUP BY cell, status ORDER BY min(number)");
  std::map<int64_t, std::vector<RetriedRuns>> retried;
  while (row.step()) {
    std::vector<RetriedRuns>& of_cell = retried[row.integer()];
    of_cell.push_back({row.text(), static_cast<size_t>(row.integer())});
  }
  return retried;
}

Selection::OfRuns Store::values_of_runs(const std::string& key) const {
  // A mark is one of the whole round, as a run that is made again alone would have no partner.
  constexpr const char* marks = R"sql(
    WITH marked AS (
      SELECT number, round_id, 'throttled' AS mark FROM run_states WHERE is_current AND throttled <> '' UNION
      SELECT number, round_id, 'sag' FROM run_states JOIN measurements ON run = number WHERE is_current AND sag IS NOT NULL)
    SELECT benchmark, keys, mark FROM marked JOIN run_states USING (number) UNION
    SELECT benchmark, keys, mark FROM marked JOIN run_states USING (round_id) WHERE is_current)sql";
  Query row = database_.query(
      key == mark_key ? marks
                      : "SELECT benchmark, keys, status FROM run_states WHERE is_current GROUP BY cell, status");
  Selection::OfRuns values;
  while (row.step()) {
    const StoredCell cell{row.text(), parse_json(row.text()).keys()};
    values[cell.keys.with({{benchmark_key, cell.benchmark}}).identity()].push_back(row.text());
  }
  return values;
}

std::vector<CellDuration> Store::durations() const {
  // One invocation's runs share the cost of its `setup`.
  Query row = database_.query(
      "WITH sittings AS ("
      "  SELECT cell, status IN ('ok', 'partial') AS worked, avg(seconds_spent) AS seconds,"
      "    row_number() OVER (PARTITION BY cell ORDER BY status IN ('ok', 'partial') DESC, max(number) DESC) AS place"
      "  FROM runs WHERE purpose = 0 AND status NOT IN ('interrupted', 'lost') AND seconds_spent IS NOT NULL"
      "  GROUP BY cell, invocation, worked) "
      "SELECT benchmark, keys, seconds, worked FROM sittings JOIN cells ON cells.id = cell WHERE place = 1");
  std::vector<CellDuration> durations;
  while (row.step()) {
    durations.push_back(
        {row.text(), parse_json(row.text()).keys(), row.maybe<double>().value_or(0), row.integer() == 0});
  }
  return durations;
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

std::unique_ptr<Store> store_if_any(const Path& folder) {
  return Store::exists(folder) ? std::make_unique<Store>(folder) : nullptr;
}

Selection with_statuses(Selection selection, const Store* store) {
  for (const std::string& key : {status_key, mark_key})
    selection.know(key, store != nullptr && selection.mentions(key) ? store->values_of_runs(key) : Selection::OfRuns{});
  return selection;
}

std::string machine_digest(const Keys& facts) { return digest(facts.identity()); }

std::optional<Keys> Store::cell_of_run(const std::string& id) const {
  Query row = database_.query("SELECT keys FROM run_states WHERE id = ?", id);
  return row.step() ? std::optional(parse_json(row.text()).keys()) : std::nullopt;
}

}  // namespace furlong
