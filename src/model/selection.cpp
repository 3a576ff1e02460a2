#include "model/selection.hpp"

#include "base/error.hpp"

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
  for (const Terms* terms : {&only_, &except_}) {
    for (const auto& [key, globs] : *terms) {
      if (!contains(known, key)) fail("cannot select on the unknown key '{}'; the keys are: {}", key, join(known));
    }
  }
}

bool Selection::test(const Keys& keys, bool outputs_unknown) const {
  const auto undecided = [&](const std::string& key) {
    return outputs_unknown && !keys.has(key) && contains(output_keys_, key);
  };
  // An empty glob is the way to ask for the results that lack a key.
  const auto holds = [&](const Terms::value_type& term) {
    const std::string* value = keys.find(term.first);
    return value != nullptr ? any_glob_match(term.second, *value) : contains(term.second, "");
  };
  return std::ranges::all_of(only_, [&](const auto& term) { return undecided(term.first) || holds(term); }) &&
         (except_.empty() ||
          !std::ranges::all_of(except_, [&](const auto& term) { return !undecided(term.first) && holds(term); }));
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
  if (!keeps_cell(run.benchmark, run.cell)) return false;
  const size_t dropped = std::erase_if(run.measurements, [&](const Measurement& m) { return !keeps(run.keys_of(m)); });
  return dropped == 0 || !run.measurements.empty() || !run.usable();
}

}  // namespace furlong
