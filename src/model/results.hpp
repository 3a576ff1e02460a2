#pragma once

#include <map>

#include "model/accept_rule.hpp"
#include "model/metric.hpp"
#include "model/round_settings.hpp"
#include "model/run.hpp"

namespace furlong {

/// By axis and the name of a value, that value's fields.
using AxisFields = std::map<std::string, std::map<std::string, Keys>>;

/// What reports need to know of a benchmark, so that they need no campaign file.
struct BenchmarkInfo {
  std::string name;
  Metrics metrics{};
  Strings compare{};
  Keys baseline{};
  Strings output_keys{};  ///< Those that its readers declare.
  bool imported = false;
  Strings notes{};         ///< What every report says of it, such as which commits it compares.
  RoundSettings policy{};  ///< Each cell has its own `rounds`.
  std::string campaign{};  ///< Its file, relative to the results folder; empty if it has none.
  AxisFields fields{};
  std::string axis_of_revisions{};  ///< Empty if it has none.
  bool is_in_commit_order = false;  ///< That axis is.
  std::vector<AcceptRule> accept_rules{};

  /// Those of a cell's values, named as in `backend.family`.
  [[nodiscard]] Keys fields_of(const Keys& cell) const;
};

/// A cell that the campaign asks for, whether or not it has run.
struct StoredCell {
  std::string benchmark;
  Keys keys;
  std::string fingerprint{};
  std::string command{};
  std::optional<int> rounds = 1;  ///< The runs that it is to get; absent under `rounds: auto`.
};

/// One call of furlong that planned or added runs.
struct Invocation {
  std::string id = new_id();
  int64_t started_ms = now_ms();
  std::string commit{};  ///< What the campaign's repository had checked out; empty outside one.
  bool dirty = false;    ///< Its tracked files differed from that commit.

  /// As runs name it.
  [[nodiscard]] std::string commit_label() const { return dirty ? commit + "-dirty" : commit; }
};

/// Failed runs of a cell, with one status, whose place a current run took by an automatic retry.
struct RetriedRuns {
  std::string benchmark;
  Keys cell;
  std::string status;
  size_t count = 0;
};

/// The content of a results folder.
struct Results {
  std::vector<BenchmarkInfo> benchmarks;
  std::vector<StoredCell> cells;  ///< In the campaign's order.
  std::vector<Run> runs;          ///< Oldest first.
  std::map<std::string, Keys> machines;
  std::vector<RetriedRuns> retried{};
  std::vector<Run> older{};  ///< The last ones of the cells that have no current run.
  std::string period_key{};  ///< The axis that tells two sets of results apart, where these are made of two.

  [[nodiscard]] const BenchmarkInfo& definition(const std::string& benchmark) const;
  /// In the order of first use.
  [[nodiscard]] Strings axes() const;
  [[nodiscard]] Strings output_keys() const;
  /// The fields of the axes, and the facts of the runs if they were loaded.
  [[nodiscard]] Strings fact_names() const;
  [[nodiscard]] Strings notes() const;
};

/// Equal for the cells of one group: those of a benchmark that differ only in the axes that it compares.
std::string group_identity(const BenchmarkInfo& benchmark, const Keys& cell);
/// In the order of their first cells. `results` has the benchmarks.
std::vector<std::vector<StoredCell>> group_cells(std::vector<StoredCell> cells, const Results& results);

}  // namespace furlong
