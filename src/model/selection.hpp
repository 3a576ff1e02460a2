#pragma once

#include "model/run.hpp"

namespace furlong {

inline const std::string status_key = "status";
inline const std::string mark_key = "mark";  ///< `sag` or `throttled`

/// What `--only` and `--except` ask for. Repeats of one key are alternatives; different keys must all hold.
class Selection {
 public:
  Selection() = default;
  Selection(const Strings& only, const Strings& except);

  /// By the identity of a cell's keys with `benchmark`, the values that its runs have.
  using OfRuns = std::unordered_map<std::string, Strings>;
  /// Before `resolve`: makes `status` or `mark` a key, unless the results have their own key of that name.
  void know(const std::string& key, OfRuns values) {
    of_runs_[key] = std::make_shared<const OfRuns>(std::move(values));
  }
  [[nodiscard]] Strings keys() const;
  [[nodiscard]] bool mentions(const std::string& key) const { return only_.contains(key) || except_.contains(key); }

  /// Refuses unknown keys, and learns which ones only measurements have.
  void resolve(const Strings& axes, const Strings& output_keys);

  /// Lets this value of a key through as well, if `--only` names the key.
  void widen(const std::string& key, const std::string& value) {
    if (asks_for(key)) only_[key].push_back(value);
  }

  /// Its terms on the metric alone.
  [[nodiscard]] Selection of_metrics() const;

  [[nodiscard]] bool empty() const { return only_.empty() && except_.empty(); }
  /// Whether `--only` names this key.
  [[nodiscard]] bool asks_for(const std::string& key) const { return only_.contains(key); }
  /// The globs that `--only` gives for this key.
  [[nodiscard]] Strings asked(const std::string& key) const { return asks_for(key) ? only_.at(key) : Strings{}; }
  /// Whether anything of this cell can be selected.
  [[nodiscard]] bool keeps_cell(const std::string& benchmark, const Keys& cell) const;
  [[nodiscard]] bool keeps_metric(const std::string& metric) const;
  /// Tests a full set of keys, with `benchmark` and `metric`.
  [[nodiscard]] bool keeps(const Keys& keys) const { return test(keys, false); }
  /// Drops the measurements that are not selected, and tells whether the run stays. A failed run needs none to stay.
  bool narrow(Run& run) const;

 private:
  using Terms = std::map<std::string, Strings>;
  [[nodiscard]] bool test(const Keys& keys, bool outputs_unknown) const;

  [[nodiscard]] bool holds(const Terms::value_type& term, const Keys& keys) const;

  Terms only_;
  Terms except_;
  Strings output_keys_{metric_key};
  Strings cell_keys_;
  std::map<std::string, std::shared_ptr<const OfRuns>> of_runs_;
};

}  // namespace furlong
