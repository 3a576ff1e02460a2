#include "model/selection.hpp"

#include "base/redaction.hpp"

namespace furlong {

Selection::Selection(const Strings& only, const Strings& except) {
  const auto add = [](Terms& terms, const Strings& given, std::string_view flag) {
    for (const std::string& term : given) {
      auto [key, glob] = split_assignment(term, flag);
      terms[key].push_back(std::move(glob));
    }
  };
  add(only_, only, "--only");
  add(except_, except, "--except");
}

void Selection::resolve(const Strings& axes, const Strings& output_keys) {
  Strings known = axes;
  for (const std::string& key : output_keys) {
    add_once(known, key);
    add_once(output_keys_, key);
  }
  add_once(known, benchmark_key);
  add_once(known, metric_key);
  cell_keys_ = axes;
  add_once(cell_keys_, benchmark_key);
  std::erase_if(of_runs_, [&](const auto& each) { return contains(known, each.first); });
  append(known, std::views::keys(of_runs_));
  for (const Terms* terms : {&only_, &except_}) {
    for (const auto& [key, globs] : *terms) {
      if (!contains(known, key)) fail("cannot select on the unknown key '{}'; the keys are: {}", key, join(known));
    }
  }
}

Strings Selection::keys() const {
  Strings names;
  for (const Terms* terms : {&only_, &except_}) {
    for (const auto& [key, globs] : *terms) add_once(names, key);
  }
  return names;
}

Selection Selection::of_metrics() const {
  Selection result;
  if (asks_for(metric_key)) result.only_[metric_key] = only_.at(metric_key);
  if (except_.size() == 1 && except_.contains(metric_key)) result.except_ = except_;
  return result;
}

bool Selection::holds(const Terms::value_type& term, const Keys& keys) const {
  const auto& [key, globs] = term;
  // A value may have been copied from a report.
  if (const std::string* value = keys.find(key))
    return any_glob_match(globs, *value) || any_glob_match(globs, redacted(*value));
  if (const auto values = of_runs_.find(key); values != of_runs_.end()) {
    const auto of_cell = values->second->find(keys.only(cell_keys_).identity());
    const auto matches = [&](const std::string& value) { return any_glob_match(term.second, value); };
    if (of_cell != values->second->end()) return std::ranges::any_of(of_cell->second, matches);
  }
  return contains(globs, "");  // an empty glob is the way to ask for the results that lack a key
}

bool Selection::test(const Keys& keys, bool outputs_unknown) const {
  const auto undecided = [&](const std::string& key) {
    return outputs_unknown && !keys.has(key) && contains(output_keys_, key);
  };
  return std::ranges::all_of(only_, [&](const auto& term) { return undecided(term.first) || holds(term, keys); }) &&
         (except_.empty() ||
          !std::ranges::all_of(except_, [&](const auto& term) { return !undecided(term.first) && holds(term, keys); }));
}

bool Selection::keeps_cell(const std::string& benchmark, const Keys& cell) const {
  return empty() || test(cell.with({{benchmark_key, benchmark}}), true);
}

bool Selection::keeps_metric(const std::string& metric) const {
  const bool asked = !only_.contains(metric_key) || any_glob_match(only_.at(metric_key), metric);
  return asked &&
         !(except_.size() == 1 && except_.contains(metric_key) && any_glob_match(except_.at(metric_key), metric));
}

bool Selection::narrow(Run& run) const {
  if (empty()) return true;
  const Keys own =
      of_runs_.contains(status_key) ? Keys{{status_key, run.status}} : Keys{};  // and not those of its whole cell
  if (!keeps_cell(run.benchmark, run.cell.with(own))) return false;
  const size_t dropped =
      std::erase_if(run.measurements, [&](const Measurement& m) { return !keeps(run.keys_of(m).with(own)); });
  return dropped == 0 || !run.measurements.empty() || !run.usable();
}

}  // namespace furlong
