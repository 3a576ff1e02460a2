#include "analysis/analysis.hpp"

namespace furlong {

Analysis::Analysis(Results results, const Scope& scope)
    : results_(std::move(results)), summariser_(results_, scope), count_(summariser_.count().known()) {
  summariser_.summarise(count_, groups_, comparisons_);
  for (GroupSummary& group : groups_) {
    for (CellSummary& cell : group.cells) cells_.push_back(&cell);
  }
  std::ranges::sort(cells_, {}, &CellSummary::position);
  for (size_t position = 0; position < cells_.size(); ++position) cells_[position]->position = position;
  refuse_unknown_baseline(scope.baseline);
  find_cut_runs();
}

void Analysis::refuse_unknown_baseline(const Keys& baseline) const {
  for (const auto& [key, name] : baseline) {
    std::set<std::string> values;
    for (const CellSummary& cell : cells()) {
      if (key == benchmark_key || cell.axes.has(key)) values.insert(cell.axes.get(key, cell.benchmark()));
    }
    for (const Sample& sample : samples()) {
      if (const std::string* value = sample.output_keys.find(key)) values.insert(*value);
    }
    if (values.empty()) fail("--baseline: there is no key '{}'; {}", key, suggest(key, axes()));
    if (!values.contains(name)) {
      fail("--baseline: the key '{}' has no value '{}'; {}", key, name, suggest(name, {values.begin(), values.end()}));
    }
  }
}

void Analysis::find_cut_runs() {
  const auto identity = [](const Sample& sample) {
    return sample.cell->benchmark() + series_identity(sample.metric->name, sample.output_keys);
  };
  std::unordered_map<std::string, std::ptrdiff_t> usual_rows;  // of the first whole run that has this row
  for (const CellSummary& cell : cells()) {
    for (const Sample& sample : cell.details().unfinished) usual_rows[identity(sample)] = 0;
  }
  if (usual_rows.empty()) return;
  for (const Sample& sample : samples()) {
    const auto found = usual_rows.find(identity(sample));
    if (found != usual_rows.end() && found->second == 0)
      found->second = std::ranges::count(sample.cell->samples, sample.metric, &Sample::metric);
  }
  for (CellSummary* cell : cells_) {
    if (!cell->own_details) continue;
    std::vector<Sample>& printed = cell->own_details->unfinished;
    for (Sample& sample : printed)
      sample.is_of_cut_run = std::ranges::count(printed, sample.metric, &Sample::metric) < usual_rows[identity(sample)];
    // The time of a run that failed is that of no finished row.
    std::erase_if(printed, [](const Sample& sample) { return !sample.value || sample.output_keys.empty(); });
  }
}

bool Analysis::has_values() const {
  return std::ranges::any_of(cells_, [](const CellSummary* cell) { return cell->shown > 0; });
}

Comparison Analysis::between(const Sample& reference, const Sample& other) const {
  constexpr size_t most_variants_in_all_pairs = 64;
  if (other.change != nullptr && other.change->baseline == &reference) return *other.change;
  const GroupSummary& group = *other.cell->group;
  if (!group.contest && &group == reference.cell->group && group.cells.size() <= most_variants_in_all_pairs) {
    std::vector<Entrant> entrants;
    for (const CellSummary& cell : group.cells)
      entrants.push_back({cell.axes, cell.details().whole_runs, cell.has_rounds});
    group.contest = contest_of(std::move(entrants), other.cell->definition->metrics, {});
  }
  Comparison result = compare_within(group.contest.get(), reference, other, count_);
  const Comparison* opposite = reference.change.get();
  if (!result.paired && opposite != nullptr && opposite->paired && opposite->baseline == &other)
    std::tie(result.paired, result.judgement) = std::pair(true, opposite->judgement.reversed());
  return result;
}

Strings Analysis::axes() const {
  Strings names;
  for (const CellSummary& cell : cells()) {
    for (const auto& [name, value] : cell.axes) add_once(names, name);
  }
  return names;
}

Strings Analysis::output_keys() const {
  Strings names = summariser_.output_keys;
  for (const BenchmarkInfo& benchmark : results_.benchmarks) {
    for (const std::string& name : benchmark.output_keys) add_once(names, name);
  }
  return names;
}

Strings Analysis::fact_names() const {
  Strings names;
  for (const CellSummary& cell : cells()) {
    for (const auto& [name, value] : cell.definition->fields_of(cell.axes)) add_once(names, name);
  }
  for (const std::string& name : summariser_.fact_names) add_once(names, name);
  return names;
}

size_t count_comparisons(const Results& results) { return Summariser(results, {}).count().known(); }

}  // namespace furlong
