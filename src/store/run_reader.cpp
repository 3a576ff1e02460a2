#include "store/run_reader.hpp"

#include "model/run_fields.hpp"

namespace furlong {
namespace {

const std::string select_runs = fmt::format(
    "SELECT number, {}, benchmark, keys, round_id, source, origin, is_current, replaced, outdated, set_aside_by, "
    "observed, used_own_revision, watched FROM run_states",
    join(columns_of_fields()));

/// From the columns of `select_runs` between `number` and `watched`.
Run run_in(Query& row) {
  Run run;
  const auto read = [&](auto&... fields) { (row.read(fields), ...); };
  for_each_field(run, [&](const char* /*name*/, auto& field) { read(field); });
  Run::ImportedLog imported;
  read(run.benchmark, run.cell, run.round_id, imported.path, imported.identity, run.state.current, run.state.replaced,
       run.state.outdated, run.state.set_aside_by, run.observation.method, run.observation.used_own_revision);
  if (imported.identity.empty()) {
    run.adopted_from = std::move(imported.path);
  } else {
    run.imported = std::move(imported);
  }
  return run;
}

bool used_the_same_files(const Observation& a, const Observation& b) {
  if (a.files == b.files || !a.files || !b.files) return true;
  return std::ranges::all_of(*a.files, [&](const WatchedFiles::value_type& file) {
    const auto other = b.files->find(file.first);
    const bool has_content = file.second.has_content() || file.second.kind == WatchedFile::Kind::older_code;
    return !has_content || other == b.files->end() || other->second.kind != file.second.kind ||
           other->second == file.second;
  });
}

bool are_of_one_generation(const Run& a, const Run& b) {
  if (a.state.set_aside_by != b.state.set_aside_by || a.imported.has_value() != b.imported.has_value()) return false;
  if (a.imported || (a.state.current && b.state.current)) return true;
  return a.fingerprint == b.fingerprint && a.state.outdated == b.state.outdated &&
         used_the_same_files(a.observation, b.observation);
}

}  // namespace

RunReader::RunReader(const Database& database) : database_(database) {
  // The runs are counted first, because each look-up of a round copies the list of all its members.
  Query row = database_.query(
      "SELECT round_id, size, ending, runs FROM (SELECT round_id, ending, count(*) AS runs FROM runs "
      "WHERE round_id IS NOT NULL GROUP BY round_id, ending) JOIN rounds ON rounds.id = round_id");
  while (row.step()) {
    const std::tuple counted{row.text(), row.integer(), row.text(), row.integer()};
    std::apply(std::bind_front(&RoundLedger::add, &rounds_), counted);
  }
}

void RunReader::for_each(std::string_view condition, const Visit& visit) {
  Query rows = database_.query(fmt::format("{} WHERE {} ORDER BY number", select_runs, condition));
  read_rows(rows, visit);
}

void RunReader::for_each_current(int64_t cell_row, const Visit& visit) {
  static const std::string sql = fmt::format("{} WHERE cell = ? AND is_current ORDER BY number", select_runs);
  Query rows = database_.query(sql, cell_row);
  read_rows(rows, visit);
}

void RunReader::for_each_reusable(const std::string& benchmark, const Keys& cell, const Filter& is_measured,
                                  const Visit& visit) {
  static const std::string sql = fmt::format(
      "{} WHERE cell = (SELECT id FROM cells WHERE benchmark = ? AND identity = ?) AND NOT replaced "
      "AND status <> 'interrupted' AND origin = '' ORDER BY number",
      select_runs);
  Query rows = database_.query(sql, benchmark, cell.identity());
  read_rows(rows, visit, is_measured);
}

std::vector<Run> RunReader::last_generation(const std::string& benchmark, const Keys& cell, const Filter& wanted) {
  static const std::string sql = fmt::format(
      "{} WHERE cell = (SELECT id FROM cells WHERE benchmark = ? AND identity = ?) AND purpose = 0 "
      "AND status <> 'interrupted' AND (NOT replaced OR set_aside_by <> '') ORDER BY number DESC",
      select_runs);
  std::vector<Run> runs;
  Query rows = database_.query(sql, benchmark, cell.identity());
  read_rows(rows, [&](Run& run) {
    if (!wanted(run) || (run.never_started() && run.round_id.empty())) return;
    if (runs.empty() || are_of_one_generation(runs.front(), run)) runs.push_back(std::move(run));
  });
  std::ranges::reverse(runs);
  return runs;
}

void RunReader::read_rows(Query& rows, const Visit& visit, const Filter& is_measured) {
  while (rows.step()) {
    const int64_t number = rows.integer();
    Run run = run_in(rows);
    if (const std::optional<int64_t> watched = rows.maybe<int64_t>()) run.observation.files = file_set(*watched);
    run.state.paired = rounds_.is_paired(run);
    if (!is_measured || is_measured(run)) run.measurements = measurements_of(number);
    visit(run);
  }
}

std::vector<Measurement> RunReader::measurements_of(int64_t number) {
  std::vector<Measurement> all;
  Query row = database_.query(
      "SELECT metric, keys, value, unit, stddev, n, facts, source, sag FROM measurements WHERE run = ? ORDER BY "
      "position",
      number);
  while (row.step()) {
    all.push_back({row.text(), key_set(row.integer()), row.maybe<double>(), row.text(), row.maybe<double>(),
                   row.maybe<int64_t>(), key_set(row.integer()), static_cast<Source>(row.integer()),
                   row.maybe<double>()});
  }
  all.shrink_to_fit();
  return all;
}

const Keys& RunReader::key_set(int64_t id) {
  if (key_sets_.size() > 50'000) key_sets_.clear();
  const auto [entry, is_new] = key_sets_.try_emplace(id);
  if (is_new) {
    Query row = database_.query("SELECT json FROM key_sets WHERE id = ?", id);
    if (row.step()) entry->second = parse_json(row.text()).keys();
  }
  return entry->second;
}

WatchedFiles RunReader::written_files() const {
  WatchedFiles written;
  Query row =
      database_.query("SELECT files FROM file_sets WHERE id IN (SELECT watched FROM run_states WHERE is_current)");
  while (row.step()) {
    for (const auto& [name, file] : files_from_text(row.text(), true)) {
      WatchedFile& known = written.try_emplace(name, file).first->second;
      if (known.kind != WatchedFile::Kind::state && (file.kind == WatchedFile::Kind::state || file.digest.empty()))
        known = file;
    }
  }
  return written;
}

void RunReader::for_each_use_of_a_revision(const VisitFiles& visit) const {
  Query row = database_.query(
      "SELECT invocation, cell, files FROM (SELECT DISTINCT invocation, cell, watched FROM runs "
      "WHERE used_own_revision) JOIN file_sets ON file_sets.id = watched");
  while (row.step()) {
    const std::string invocation(row.text());
    const int64_t cell = row.integer();
    visit(invocation, cell, files_from_text(row.text()));
  }
}

std::shared_ptr<const WatchedFiles> RunReader::file_set(int64_t id) {
  if (file_sets_.size() > 1000) file_sets_.clear();
  std::shared_ptr<const WatchedFiles>& known = file_sets_[id];
  if (known) return known;
  Query row = database_.query("SELECT files FROM file_sets WHERE id = ?", id);
  known = std::make_shared<const WatchedFiles>(files_from_text(row.step() ? row.text() : ""));
  return known;
}

}  // namespace furlong
