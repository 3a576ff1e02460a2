#include "store/writer.hpp"

#include <fcntl.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <array>

#include "base/hash.hpp"
#include "model/run_fields.hpp"
#include "store/definitions.hpp"
#include "store/migrations.hpp"

namespace furlong {
namespace {

constexpr int64_t rows_between_fits = 1024;

/// WAL shares memory between processes, which machines that share a folder cannot do. So a file system that is not
/// known here counts as shared.
bool is_local_folder(const Path& folder) {
  // ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS, bcachefs, ramfs, JFS, FAT, exFAT, NTFS3, eCryptfs
  constexpr std::array<uint32_t, 14> kinds{0xEF53,     0x58465342, 0x9123683E, 0x01021994, 0x794C7630,
                                           0x2FC12FC1, 0xF2F52010, 0xCA451A4E, 0x858458F6, 0x3153464A,
                                           0x4D44,     0x2011BAB0, 0x7366746E, 0xF15F};
  struct statfs about{};
  return statfs(folder.c_str(), &about) == 0 && contains(kinds, static_cast<uint32_t>(about.f_type));
}

std::optional<std::string_view> or_null(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional<std::string_view>(text);
}

}  // namespace

StoreWriter::StoreWriter(const Path& folder, Keep keep)
    : FolderLock(folder),
      Store(folder, keep == Keep::on_disk ? Database::Access::create : Database::Access::memory),
      keep_(keep) {
  // Each run writes a few whole pages, and each checkpoint waits for the disk.
  database_.script("PRAGMA synchronous = NORMAL; PRAGMA page_size = 2048; PRAGMA wal_autocheckpoint = 10000");
  migrate(database_);
  database_.script(is_local_folder(folder_) ? "PRAGMA journal_mode = WAL" : "PRAGMA journal_mode = TRUNCATE");
  fit_cache();
  recall_private_texts();
  planned_ = database_.number("SELECT max(position) FROM cells").value_or(0);
}

const Database& StoreWriter::changing() {
  if (!database_.in_transaction()) database_.run("BEGIN IMMEDIATE");
  return database_;
}

void StoreWriter::note_private_texts(std::string_view text) {
  for (const PrivateText& found : private_texts_in(text)) {
    if (!private_texts_.insert(found).second) continue;
    changing().run("INSERT OR IGNORE INTO private_texts VALUES (?, ?, ?)", found.text, found.stand_in, found.is_folder);
  }
}

template <typename... Values>
void StoreWriter::write(std::string_view sql, const Values&... values) {
  const auto note = [&](const auto& value) {
    if constexpr (std::is_convertible_v<decltype(value), std::string_view>) note_private_texts(value);
  };
  (note(values), ...);
  changing().run(sql, values...);
}

void StoreWriter::commit() {
  if (!database_.in_transaction()) return;
  database_.run("COMMIT");
  if (std::chrono::steady_clock::now() - synced_ >= std::chrono::seconds(1)) commit_to_disk();
}

void StoreWriter::commit_to_disk() {
  if (database_.in_transaction()) database_.run("COMMIT");
  // SQLite holds no lock on its log, so closing this descriptor takes none away.
  if (const Descriptor log(open((database_.file().string() + "-wal").c_str(), O_RDONLY | O_CLOEXEC)); log) {
    fdatasync(log.get());
  }
  synced_ = std::chrono::steady_clock::now();
}

void StoreWriter::add(const Invocation& invocation) {
  write("INSERT OR IGNORE INTO invocations (id, started_ms, git_commit, dirty) VALUES (?, ?, ?, ?)", invocation.id,
        invocation.started_ms, invocation.commit, invocation.dirty);
}

void StoreWriter::begin_plan(const Invocation& invocation) {
  add(invocation);
  changing().run("UPDATE cells SET fingerprint = NULL");
  planned_ = 0;
}

void StoreWriter::plan(const StoredCell& cell, const Keys& fingerprint_parts) {
  keep_evident_secrets_private(cell.command);
  if (++planned_ % rows_between_fits == 0) fit_cache();
  write(
      "INSERT INTO cells (benchmark, identity, keys, position, rounds, fingerprint) VALUES (?, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET keys = ?3, position = ?4, rounds = ?5, fingerprint = ?6",
      cell.benchmark, cell.keys.identity(), to_json(cell.keys), planned_, cell.rounds.value_or(0), cell.fingerprint);
  write("INSERT INTO fingerprints VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET command = ?3 WHERE command <> ?3",
        cell.fingerprint, to_json(fingerprint_parts), cell.command);
}

void StoreWriter::unplan(const StoredCell& cell) {
  write("UPDATE cells SET fingerprint = NULL WHERE id = ?", cell_row(cell.benchmark, cell.keys));
}

void StoreWriter::save(const BenchmarkInfo& definition, size_t position) {
  write("REPLACE INTO benchmarks VALUES (?, ?, ?)", definition.name, position, definition_to_text(definition));
}

void StoreWriter::save_file_names(const std::map<std::string, std::map<std::string, std::string>>& names) {
  for (const auto& [axis, of_axis] : names) {
    for (const auto& [path, name] : of_axis) {
      write("INSERT OR IGNORE INTO file_names VALUES (?, ?, ?)", axis, path, name);
    }
  }
}

void StoreWriter::save_setting(const std::string& name, const Node& value) {
  write("REPLACE INTO settings VALUES (?, ?)", name, to_json(value));
}

std::string StoreWriter::save_machine(const Keys& facts) {
  std::string id = machine_digest(facts);
  write("INSERT OR IGNORE INTO machines VALUES (?, ?)", id, to_json(facts));
  return id;
}

void StoreWriter::add(const Round& round) {
  write("INSERT OR IGNORE INTO rounds VALUES (?, ?, ?, ?)", round.id, std::to_string(round.seed),
        std::ssize(round.members), to_json(round.members));
}

int64_t StoreWriter::cell_row(const std::string& benchmark, const Keys& keys) {
  changing();  // or the look-up would be a transaction of its own
  const std::string identity = keys.identity();
  if (const auto id =
          database_.number("SELECT id FROM cells WHERE benchmark = ? AND identity = ?", benchmark, identity)) {
    return *id;
  }
  write("INSERT INTO cells (benchmark, identity, keys, position, rounds) VALUES (?, ?, ?, 0, 1)", benchmark, identity,
        to_json(keys));
  const int64_t id = database_.last_row();
  if (id % rows_between_fits == 0) fit_cache();
  return id;
}

int64_t StoreWriter::key_set(const Keys& keys) {
  if (key_sets_.size() > 100'000) key_sets_.clear();
  const auto [entry, is_new] = key_sets_.try_emplace(keys.empty() ? "{}" : to_json(keys));
  if (is_new) {
    write("INSERT OR IGNORE INTO key_sets (json) VALUES (?)", entry->first);
    entry->second = database_.number("SELECT id FROM key_sets WHERE json = ?", entry->first).value_or(0);
    if (entry->second % rows_between_fits == 0) fit_cache();
  }
  return entry->second;
}

std::optional<int64_t> StoreWriter::file_set(const std::shared_ptr<const WatchedFiles>& files) {
  if (!files) return std::nullopt;
  if (file_sets_.size() > 100) file_sets_.clear();
  const auto [entry, is_new] = file_sets_.try_emplace(files);
  if (!is_new) return entry->second;
  const std::string text = files_to_text(*files);
  const std::string id = digest(text);
  write("INSERT OR IGNORE INTO file_sets (digest, files) VALUES (?, ?)", id, text);
  entry->second = database_.number("SELECT id FROM file_sets WHERE digest = ?", id).value_or(0);
  return entry->second;
}

void StoreWriter::add_measurements(int64_t number, const Run& run) {
  for (int position = 0; const Measurement& m : run.measurements) {
    write("INSERT INTO measurements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", number, position++, m.metric,
          key_set(m.keys), key_set(m.facts), m.value, m.unit, m.stddev, m.n, static_cast<int>(m.source), m.sag);
  }
}

void StoreWriter::add(const Run& run) {
  static const std::string sql = fmt::format(
      "INSERT INTO runs (cell, round_id, source, origin, observed, watched, used_own_revision, outdated, {}) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, {})",
      join(columns_of_fields()), join(Strings(columns_of_fields().size(), "?")));
  const int64_t cell = cell_row(run.benchmark, run.cell);
  const std::optional<int64_t> watched = file_set(run.observation.files);
  const std::string origin = run.imported ? run.imported->identity : "";
  note_private_texts(run.imported_path() + '\n' + origin);
  Query insert = changing().query(sql, cell, or_null(run.round_id), run.imported_path(), origin, run.observation.method,
                                  watched, run.observation.used_own_revision, run.state.outdated);
  for_each_field(run, [&]<typename Field>(const char* /*name*/, const Field& value) {
    if constexpr (std::is_same_v<Field, std::string>) note_private_texts(value);
    insert.bind(value);
  });
  insert.step();
  add_measurements(database_.last_row(), run);
}

void StoreWriter::update(const Run& run) {
  const int64_t number = database_.number("SELECT number FROM runs WHERE id = ?", run.id).value_or(0);
  write(
      "UPDATE runs SET status = ?, evidence = ?, warnings = ?, reading = ?, promoted = ?, fingerprint = ?, "
      "kept_despite = ?, "
      "round_id = ?, started_ms = ?, log_states_date = ? WHERE number = ?",
      run.status, run.evidence, run.warnings, run.readers_digest, to_json(run.promoted), run.fingerprint,
      run.kept_despite, or_null(run.round_id), run.started_ms, run.log_states_date, number);
  write("DELETE FROM measurements WHERE run = ?", number);
  add_measurements(number, run);
}

void StoreWriter::replace(const std::string& run_id) { write("UPDATE runs SET replaced = 1 WHERE id = ?", run_id); }

void StoreWriter::set_aside(const std::string& run_id, const std::string& invocation) {
  write("UPDATE runs SET replaced = 1, set_aside_by = ? WHERE id = ?", invocation, run_id);
}

void StoreWriter::keep(const Run& run, const Invocation& invocation) {
  add(invocation);
  write(
      "INSERT INTO kept_runs SELECT (SELECT number FROM invocations WHERE id = ?), number, cell, fingerprint, watched, "
      "kept_despite FROM runs WHERE id = ?",
      invocation.id, run.id);
  const int64_t cell = cell_row(run.benchmark, run.cell);
  const std::optional<int64_t> watched = file_set(run.observation.files);
  write("UPDATE runs SET cell = ?, fingerprint = ?, watched = ?, kept_despite = ?, outdated = 0 WHERE id = ?", cell,
        run.fingerprint, watched, run.kept_despite, run.id);
}

size_t StoreWriter::undo_keep(const Strings& run_ids) {
  const std::string ids = to_json(run_ids);
  constexpr std::string_view numbers = "SELECT number FROM runs WHERE id IN (SELECT value FROM json_each(?1))";
  const std::optional<int64_t> last =
      changing().number(fmt::format("SELECT max(invocation) FROM kept_runs WHERE run IN ({})", numbers), ids);
  const std::string undone = fmt::format("FROM kept_runs WHERE run IN ({}) AND kept_runs.invocation = ?2", numbers);
  const int64_t count = database_.number("SELECT count(*) " + undone, ids, last).value_or(0);
  database_.run(fmt::format("UPDATE runs SET (cell, fingerprint, watched, kept_despite) = "
                            "(was.cell, was.fingerprint, was.watched, was.kept_despite) "
                            "FROM (SELECT * {}) AS was WHERE number = was.run",
                            undone),
                ids, last);
  database_.run("DELETE " + undone, ids, last);
  return static_cast<size_t>(count);
}

void StoreWriter::set_outdated(const std::string& run_id, bool outdated) {
  // By the plan that found it so, since only variables may tell two generations of runs apart.
  write(
      "UPDATE runs SET outdated = ?1 * (SELECT coalesce(max(number), 1) FROM invocations) WHERE id = ?2 AND (outdated "
      "<> 0) <> ?1",
      outdated, run_id);
}

void StoreWriter::amend(const Amendment& amendment) {
  const std::optional<int64_t> watched = file_set(amendment.files);
  write("UPDATE runs SET watched = ? WHERE id = ?", watched, amendment.run);
}

std::string StoreWriter::salt() {
  const std::string name = "salt";
  if (setting(name).scalar.empty()) save_setting(name, Node::of_text(new_id()));
  return setting(name).scalar;
}

void StoreWriter::replace_lost(const Run& retry) {
  write("UPDATE runs SET replaced = 1 WHERE status = 'lost' AND cell = ? AND fingerprint = ? AND attempt < ?",
        cell_row(retry.benchmark, retry.cell), retry.fingerprint, retry.attempt);
}

}  // namespace furlong
