#pragma once

#include <chrono>
#include <set>

#include "store/lock.hpp"
#include "store/store.hpp"

namespace furlong {

/// A results folder, for its one writer. Changes become visible, together, at `commit`.
class StoreWriter : private FolderLock, public Store {
 public:
  /// Results that nobody will come back to need no database file.
  enum class Keep : std::uint8_t { on_disk, in_memory };

  explicit StoreWriter(const Path& folder, Keep keep = Keep::on_disk);

  /// Runs name the invocation that made them.
  void add(const Invocation& invocation);
  /// Adds the invocation, and takes every cell out of the plan.
  void begin_plan(const Invocation& invocation);
  /// Puts a cell at the end of the plan, which can grow at any time.
  void plan(const StoredCell& cell, const Keys& fingerprint_parts);
  void unplan(const StoredCell& cell);
  void save(const BenchmarkInfo& definition, size_t position);
  void save_file_names(const std::map<std::string, std::map<std::string, std::string>>& names);
  void save_setting(const std::string& name, const Node& value);
  /// Returns the digest that runs refer to it by.
  std::string save_machine(const Keys& facts);

  void add(const Round& round);
  void add(const Run& run);
  /// Stores a new reading of a run's logs, with its fingerprint and round as they are now.
  void update(const Run& run);
  /// Leaves a run out of reports from now on. It is kept.
  void replace(const std::string& run_id);
  /// Likewise for a result that a new measurement follows, so that it stays the cell's previous one.
  void set_aside(const std::string& run_id, const std::string& invocation);
  /// Likewise for the lost runs that this one was a second try of.
  void replace_lost(const Run& retry);

  /// Leaves a run out of reports for as long as a file that it used is not as it was.
  void set_outdated(const std::string& run_id, bool outdated);
  void amend(const Amendment& amendment);
  /// For the hashes of variables. It is made when it is first asked for.
  std::string salt();

  /// Gives a stored run the cell, fingerprint and watched files that it has here, in a way that can be undone.
  void keep(const Run& run, const Invocation& invocation);
  /// Undoes the last `keep` that any of these runs had, and returns for how many of them.
  size_t undo_keep(const Strings& run_ids);

  [[nodiscard]] bool is_on_disk() const { return keep_ == Keep::on_disk; }
  /// Survives the end of the process at once, and a power cut within about a second.
  void commit();
  /// Survives a power cut at once, for when the only other copy is about to go.
  void commit_to_disk();

 private:
  /// The database, inside a transaction.
  const Database& changing();
  /// Runs a statement that stores these values.
  template <typename... Values>
  void write(std::string_view sql, const Values&... values);
  /// A later report may be made without this environment, and must mask the same.
  void note_private_texts(std::string_view text);
  int64_t cell_row(const std::string& benchmark, const Keys& keys);
  int64_t key_set(const Keys& keys);
  std::optional<int64_t> file_set(const std::shared_ptr<const WatchedFiles>& files);
  void add_measurements(int64_t number, const Run& run);

  Keep keep_;
  std::set<PrivateText> private_texts_;  ///< Those that have been noted.
  std::unordered_map<std::string, int64_t> key_sets_;
  std::map<std::shared_ptr<const WatchedFiles>, int64_t> file_sets_;
  int64_t planned_ = 0;
  std::chrono::steady_clock::time_point synced_;
};

}  // namespace furlong
