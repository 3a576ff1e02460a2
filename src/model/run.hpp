#pragma once

#include <cstdint>
#include <optional>

#include "base/keys.hpp"

namespace furlong {

/// The statuses that furlong gives. A `failures` rule adds its own name.
namespace status {
inline const std::string ok = "ok";
inline const std::string partial = "partial";
inline const std::string incomplete = "incomplete";
inline const std::string runtime_error = "runtime_error";
inline const std::string crash = "crash";
inline const std::string output_limit = "output_limit";
inline const std::string timeout = "timeout";
inline const std::string setup_error = "setup_error";
inline const std::string build_error = "build_error";
inline const std::string interrupted = "interrupted";
inline const std::string lost = "lost";
}  // namespace status

/// One number from a run.
struct Measurement {
  std::string metric;
  Keys keys{};
  std::optional<double> value{};  ///< Absent in a row that had keys and no values.
  std::string unit{};
  std::optional<double> stddev{};
  std::optional<int64_t> n{};
  Keys facts{};  ///< The other columns of its row.
};

/// What a formula gives depends on the units of its inputs. Where only the log settled one, a fact with this name and
/// the input's records it.
inline const std::string input_unit_fact = "unit of ";

/// One execution of a cell, or one imported log.
struct Run {
  std::string id;  ///< Unique across results folders.
  std::string benchmark;
  Keys cell;
  std::string fingerprint;
  std::string commit;
  std::string round_id;  ///< The stored round that it belongs to; runs pair by this, never by `round`.
  int round = 1;
  int attempt = 1;
  int64_t started_ms = 0;
  std::string host;
  std::string machine;  ///< The digest of the machine's facts.

  /// The status before the output was read, which a new reading starts from.
  std::string ending = status::ok;
  std::string ending_note;  ///< What furlong has to say about that ending.
  std::string status = status::ok;
  std::optional<int> exit_code;
  std::optional<int> signal;
  std::string evidence;

  std::string logs;     ///< Its folder, relative to the results folder; empty if it left nothing.
  int log_files = 0;    ///< How many files that folder held, so that a deleted one is noticed.
  std::string source;   ///< The path of an imported log.
  std::string origin;   ///< What identifies an imported log: its keys and relative path.
  std::string reading;  ///< The digest of the settings that it was read with.
  Strings promoted;     ///< Facts that told rows of its log apart.
  std::vector<Measurement> measurements;

  /// What else the machine did, taken about once a second: cores kept busy by others, and pages swapped.
  std::optional<double> other_load;
  std::optional<int64_t> swapped;

  // Derived by the store.
  bool current = true;
  bool replaced = false;  ///< By a retry or a new measurement.
  bool paired = false;    ///< Its round was finished.
  std::string caveat;     ///< Why some of its numbers are kept apart from those of other runs.

  /// Whether its numbers may enter a statistic.
  [[nodiscard]] bool usable() const { return status == status::ok || status == status::partial; }
  [[nodiscard]] bool failed() const { return status != status::ok && status != status::interrupted; }
  [[nodiscard]] Keys keys_of(const Measurement& measurement) const;
  [[nodiscard]] const Measurement* find(std::string_view metric) const;
};

/// Each variant of a group run once, in the order of `members`.
struct Round {
  std::string id;
  uint64_t seed = 0;
  std::vector<Keys> members;
};

int64_t now_ms();
uint64_t random_seed();
/// Sorts by time of making, and is unique across machines.
std::string new_id();
/// "2026-01-31T09:30:00Z"
std::string iso_time(int64_t ms);
/// "llama model=gemma fa=1"
std::string cell_label(const std::string& benchmark, const Keys& cell);
/// Equal only for the same cell of the same benchmark.
std::string cell_identity(const std::string& benchmark, const Keys& cell);

}  // namespace furlong
