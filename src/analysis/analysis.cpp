#include "analysis/analysis.hpp"

namespace furlong {

Analysis::Analysis(Results results, const Scope& scope)
    : results_(std::move(results)), summariser_(results_, scope), count_(summariser_.count().known()) {
  summariser_.summarise(count_, groups_, comparisons_);
  for (GroupSummary& group : groups_) {
    for (CellSummary& cell : group.cells) cells_.push_back(&cell);
  }
  std::ranges::sort(cells_, {}, &CellSummary::position);
  const bool has_one_benchmark = std::ranges::all_of(
      cells_, [&](const CellSummary* cell) { return cell->definition == cells_.front()->definition; });
  for (size_t position = 0; position < cells_.size(); ++position) {
    cells_[position]->position = position;
    cells_[position]->is_of_only_benchmark = has_one_benchmark;
  }
  refuse_unknown_baseline(scope.baseline);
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

std::optional<Verdict> Analysis::paired_verdict(const Sample& reference, const Sample& other) const {
  const auto is_paired_with = [](const Sample& variant, const Sample& base) {
    return variant.change != nullptr && variant.change->paired && variant.change->baseline == &base;
  };
  if (is_paired_with(other, reference)) return other.change->judgement.verdict;
  if (is_paired_with(reference, other)) return opposite_of(reference.change->judgement.verdict);
  const Contest* contest = other.cell->group->contest.get();
  if (contest == nullptr || !baseline(*other.cell->definition).empty() || reference.cell->group != other.cell->group ||
      reference.output_keys != other.output_keys)
    return std::nullopt;
  return contest->verdict(contest->series_of(other.metric->name, other.output_keys), reference.cell->axes,
                          other.cell->axes, count_);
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
