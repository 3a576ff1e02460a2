#include "analysis/analysis.hpp"

#include <cmath>
#include <unordered_set>

#include "base/averages.hpp"

namespace furlong {
namespace {

std::string series_identity(const std::string& metric, const Keys& keys) { return metric + '\0' + keys.identity(); }

/// Feeds the rounds of a group, given the runs of each variant, to a contest. Absent if there is nothing to judge.
std::optional<Contest> hold_contest(std::vector<Keys> variants, const std::vector<std::vector<const Run*>>& runs,
                                    const Metrics& metrics, const Keys& baseline) {
  const size_t size = variants.size();
  std::map<std::string, std::vector<const Run*>> rounds;
  std::vector<const Run*> latest(size);
  for (size_t i = 0; i < size; ++i) {
    for (const Run* run : runs[i]) {
      if (run->state.paired) rounds.try_emplace(run->round_id, size).first->second[i] = run;
      if (run->usable()) latest[i] = run;
    }
  }
  const bool has_exact = std::ranges::any_of(metrics.declared(), &Metric::exact);
  if (size < 2 || (rounds.empty() && !has_exact)) return std::nullopt;

  Contest contest(metrics, std::move(variants), baseline);
  for (const auto& [id, members] : rounds) contest.add_round(members);
  if (rounds.empty()) contest.add_round(latest, false);
  return contest;
}

/// Under the benchmark's own settings, since a baseline that is chosen afterwards does not undo the search among all
/// pairs.
ComparisonCount count_in(const std::optional<Contest>& contest, const BenchmarkInfo& benchmark) {
  if (!contest || contest->series().empty()) return {};
  if (!benchmark.baseline.empty()) return contest->count();
  const size_t size = contest->variants().size();
  return ComparisonCount::of_group(contest->series().size() * size * (size - 1) / 2);
}

void hold_contest(GroupResult& group, const Keys& baseline) {
  std::vector<Keys> variants;
  std::vector<std::vector<const Run*>> runs;
  for (const CellResult* cell : group.cells) {
    variants.push_back(cell->stored->keys);
    runs.push_back(cell->runs);
  }
  group.contest = hold_contest(std::move(variants), runs, group.cells.front()->definition->metrics, baseline);
  if (!group.contest) return;
  group.has_baseline = !baseline.empty();
  for (const Contest::Series& series : group.contest->series()) {
    group.series[series_identity(series.metric.name, series.keys)] = &series;
  }
}

/// By the group's contest if they met in it, and else as logged.
Comparison compare_within(const GroupResult& group, const Sample& reference, const Sample& other, size_t comparisons) {
  Comparison result = compare_as_logged(reference, other);
  const bool are_rivals = reference.cell->group == other.cell->group && reference.output_keys == other.output_keys;
  const Contest::Series* series = are_rivals ? group.series_of(other) : nullptr;
  if (series == nullptr || !group.contest) return result;
  const std::optional<size_t> at = group.contest->matchup_of(reference.cell->variant, other.cell->variant);
  if (!at || group.contest->pair(*series, *at).rounds() == 0) return result;
  result.paired = true;
  result.judgement = group.contest->judge(*series, *at, comparisons);
  if (group.contest->matchups()[*at].baseline != reference.cell->variant)
    result.judgement = result.judgement.reversed();
  return result;
}

/// After a variant is added or changed, the others keep the runs that they made before. Those tell of the machine as it
/// was then, so they give way to the runs of rounds that had all variants; failing that, of those that had any other.
void choose_runs_to_show(const std::vector<CellResult*>& group) {
  const auto has_played = [](const CellResult* cell) {
    return std::ranges::any_of(cell->runs, [](const Run* run) { return run->state.paired && run->usable(); });
  };
  std::unordered_map<std::string_view, size_t> players;  // by round, of those that ever gave a value in one
  size_t all = 0;
  for (const CellResult* cell : group) {
    if (!has_played(cell)) continue;
    ++all;
    for (const Run* run : cell->runs) players[run->round_id] += run->state.paired ? 1 : 0;
  }
  for (CellResult* cell : group) {
    std::vector<const Run*>& runs = cell->shown;
    std::ranges::copy_if(cell->runs, std::back_inserter(runs), &Run::usable);
    const auto last = std::ranges::find_if(runs.rbegin(), runs.rend(), &Run::is_paired);
    if (runs.size() < 2 || last == runs.rend()) continue;
    const size_t least = all > 1 && players[(*last)->round_id] == all ? all : 2;
    const auto is_compared = [&](const Run* run) { return players[run->round_id] >= least; };
    if (std::ranges::any_of(runs, is_compared)) {
      std::erase_if(runs, [&](const Run* run) { return run->state.paired && !is_compared(run); });
    }
  }
}

}  // namespace

Keys Sample::keys() const { return cell->keys().with(output_keys).with({{metric_key, metric->name}}); }

double Sample::threshold() const {
  if (metric->thresholds.empty()) return metric->threshold;
  return metric->threshold_for(cell->stored->keys.without(cell->definition->compare).with(output_keys));
}

Keys Sample::description() const {
  const Keys fields = cell->definition->fields_of(cell->stored->keys);
  if (fields.empty() && (facts == nullptr || facts->empty())) return keys();
  Keys all = keys();
  for (const auto& [name, text] : facts != nullptr ? facts->with(fields) : fields) {
    if (!all.has(name)) all.set(name, text);
  }
  return all;
}

double Sample::typical() const {
  if (change == nullptr || !change->paired) return value.value_or(0);
  const double from = change->baseline->value.value_or(0);
  return change->judgement.ratio ? from * *change->judgement.ratio : from + change->judgement.difference;
}

bool is_clear(const Comparison& change) {
  const Verdict verdict = change.judgement.verdict;
  const bool has_spreads =
      change.variant->metric->exact || (change.baseline->knows_spread && change.variant->knows_spread);
  return (verdict == Verdict::worse || verdict == Verdict::better) && (change.paired || has_spreads);
}

const Contest::Series* GroupResult::series_of(const Sample& sample) const {
  const auto found = series.find(series_identity(sample.metric->name, sample.output_keys));
  return found == series.end() ? nullptr : found->second;
}

double Comparison::worsening() const {
  double change = judgement.difference == 0 ? 0 : std::copysign(1, judgement.difference);
  if (judgement.ratio) change = std::log(*judgement.ratio);
  return variant->metric->better == Better::higher ? -change : change;
}

std::optional<double> relative_gap(double a, double b) {
  return a > 0 && b > 0 ? std::optional(std::max(a, b) / std::min(a, b) - 1) : std::nullopt;
}

bool differ_clearly(const Sample& a, const Sample& b) {
  const double x = a.value.value_or(0);
  const double y = b.value.value_or(0);
  const std::optional<double> gap = relative_gap(x, y);
  return (!gap || *gap > a.threshold() + 1e-12) &&
         std::abs(x - y) > std::hypot(a.spread.value_or(0), b.spread.value_or(0));
}

Analysis::Analysis(const Results& results, Keys baseline, Compared compared)
    : results_(results), baseline_(std::move(baseline)) {
  for (const BenchmarkInfo& definition : results.benchmarks) {
    const Keys& wanted = this->baseline(definition);
    compared_keys_[&definition] = wanted.without(definition.compare).empty() ? definition.compare : wanted.names();
  }
  gather_cells();
  std::unordered_map<const GroupResult*, std::vector<CellResult*>> members;
  for (CellResult& cell : cells_) members[cell.group].push_back(&cell);
  for (const auto& [group, cells] : members) choose_runs_to_show(cells);
  for (CellResult& cell : cells_) {
    gather_samples(cell, samples_);
    gather_unfinished_samples(cell);
  }
  find_cut_runs();
  gather_older_samples();
  for (GroupResult& group : groups_) {
    const BenchmarkInfo& definition = *group.cells.front()->definition;
    const Keys& wanted = this->baseline(definition);
    hold_contest(group, wanted.without(definition.compare).empty() ? wanted : definition.baseline);
    count_ += count_in(group.contest, definition);
  }
  compare_with_baselines(compared);
}

void Analysis::gather_cells() {
  std::unordered_map<std::string, CellResult*> cells;
  std::unordered_map<std::string, GroupResult*> groups;
  for (const StoredCell& stored : results_.cells) {
    CellResult& cell = cells_.emplace_back(CellResult{&stored, &results_.definition(stored.benchmark)});
    cells[cell_identity(stored.benchmark, stored.keys)] = &cell;
    GroupResult*& group = groups[group_identity(*cell.definition, stored.keys)];
    if (group == nullptr) group = &groups_.emplace_back();
    cell.group = group;
    cell.variant = group->cells.size();
    group->cells.push_back(&cell);
  }
  for (const Run& run : results_.runs) {
    const auto found = cells.find(cell_identity(run.benchmark, run.cell));
    if (!run.state.current || found == cells.end()) continue;
    found->second->runs.push_back(&run);
  }
  for (CellResult& cell : cells_) {
    // Nothing says that a log was made by the same program on the same machine, so it is never pooled with a run.
    const auto is_imported = [](const Run* run) { return run->imported.has_value(); };
    if (!std::ranges::all_of(cell.runs, is_imported)) cell.unused_imports = std::erase_if(cell.runs, is_imported);
    std::ranges::copy_if(cell.runs, std::back_inserter(cell.failures), &Run::failed);
  }
  for (const RetriedRuns& retried : results_.retried) {
    const auto found = cells.find(cell_identity(retried.benchmark, retried.cell));
    if (found != cells.end()) found->second->retried.push_back(&retried);
  }
}

Measurement Analysis::in_shared_unit(Measurement measurement) {
  if (measurement.unit.empty()) return measurement;
  shared_units_.settle(measurement.metric, measurement.unit);
  static_cast<void>(shared_units_.express(measurement));  // or else `Metric::is_like` keeps the two apart
  return measurement;
}

void Analysis::gather_unfinished_samples(CellResult& cell) {
  if (!cell.shown.empty() || cell.failures.empty() || cell.failures.back()->status == status::incomplete) return;
  cells_aside_.push_back({.stored = cell.stored, .definition = cell.definition, .shown = {cell.failures.back()}});
  gather_samples(cells_aside_.back(), unfinished_samples_);
  // The time of a run that failed is that of no finished row.
  std::ranges::copy_if(cells_aside_.back().samples, std::back_inserter(cell.unfinished),
                       [](const Sample* sample) { return sample->value && !sample->output_keys.empty(); });
}

void Analysis::find_cut_runs() {
  if (unfinished_samples_.empty()) return;
  const auto identity = [](const Sample& sample) {
    return sample.cell->stored->benchmark + series_identity(sample.metric->name, sample.output_keys);
  };
  const auto rows_of_run = [](const Sample& sample) {
    return std::ranges::count(sample.cell->samples, sample.metric, &Sample::metric);
  };
  std::unordered_map<std::string, std::ptrdiff_t> usual_rows;  // of the first whole run that has this row
  for (const Sample& sample : unfinished_samples_) usual_rows[identity(sample)] = PTRDIFF_MAX;
  for (const Sample& sample : samples_) {
    const auto found = usual_rows.find(identity(sample));
    if (found != usual_rows.end() && found->second == PTRDIFF_MAX) found->second = rows_of_run(sample);
  }
  for (Sample& sample : unfinished_samples_) {
    const std::ptrdiff_t usual = usual_rows[identity(sample)];
    sample.is_of_cut_run = usual != PTRDIFF_MAX && rows_of_run(sample) < usual;
  }
}

void Analysis::gather_older_samples() {
  std::unordered_map<std::string, std::vector<const Run*>> runs;
  for (const Run& run : results_.older) runs[cell_identity(run.benchmark, run.cell)].push_back(&run);
  if (runs.empty()) return;
  for (const CellResult& cell : cells_) {
    const auto found = runs.find(cell_identity(cell.stored->benchmark, cell.stored->keys));
    if (found == runs.end()) continue;
    cells_aside_.push_back({.stored = cell.stored, .definition = cell.definition, .shown = found->second});
    gather_samples(cells_aside_.back(), older_samples_);
  }
}

void Analysis::gather_samples(CellResult& cell, std::deque<Sample>& all) {
  std::unordered_map<std::string, Sample*> samples;
  for (const Run* run : cell.shown) {
    const bool has_repetitions =
        std::ranges::any_of(run->measurements, [](const Measurement& each) { return each.stddev > 0; });
    for (const Measurement& stored : run->measurements) {
      std::optional<Measurement> shared;
      if (baseline_.has(benchmark_key)) shared = in_shared_unit(stored);
      const Measurement& measurement = shared ? *shared : stored;
      const auto [metric, is_new] = metrics_.try_emplace({run->benchmark, measurement.metric});
      // A row without values may name any unit, or none.
      if (is_new || (&all == &samples_ && measurement.value && metric->second.unit != measurement.unit &&
                     !measurement.unit.empty())) {
        metric->second = cell.definition->metrics.describe(measurement.metric, measurement.unit);
      }
      Sample*& sample = samples[series_identity(measurement.metric, measurement.keys)];
      if (sample == nullptr) {
        sample = &all.emplace_back(Sample{&cell, &metric->second, measurement.keys});
        cell.samples.push_back(sample);
      }
      sample->facts = &stored.facts;
      if (!measurement.value) continue;
      sample->values.push_back(*measurement.value);
      sample->spread.reset();
      // The spread of one sample is printed as 0, and would make any lead look certain.
      if (measurement.stddev && measurement.n.value_or(2) > 1) sample->spread = measurement.stddev;
      sample->knows_spread = sample->values.size() > 1 || (sample->spread && (has_repetitions || measurement.n));
    }
  }
  for (const auto& [identity, sample] : samples) {
    if (!sample->values.empty()) sample->value = median(sample->values);
    if (sample->values.size() > 1) sample->spread = standard_deviation(sample->values);
  }
}

void Analysis::compare_with_baselines(Compared compared) {
  // By name, since a baseline may be of another benchmark, which does not show that metric.
  std::unordered_set<std::string_view> wanted_metrics;
  for (const auto& [place, metric] : metrics_) {
    if (metric.shown || compared == Compared::all_metrics) wanted_metrics.insert(metric.name);
  }
  std::unordered_map<std::string, size_t> positions;
  std::vector<std::vector<Sample*>> sets;
  for (Sample& sample : samples_) {
    const BenchmarkInfo& definition = *sample.cell->definition;
    if (baseline(definition).empty() || !sample.value || !wanted_metrics.contains(sample.metric->name)) continue;
    const size_t at =
        positions.try_emplace(sample.keys().without(compared_keys(definition)).identity(), sets.size()).first->second;
    if (at == sets.size()) sets.emplace_back();
    sets[at].push_back(&sample);
  }
  for (const std::vector<Sample*>& set : sets) {
    const Keys& wanted = baseline(*set.front()->cell->definition);
    std::vector<Keys> keys;
    keys.reserve(set.size());
    for (const Sample* sample : set) keys.push_back(sample->keys());
    const auto baselines = std::ranges::count_if(keys, [&](const Keys& each) { return each.includes(wanted); });
    const std::vector<std::optional<size_t>> bases = baselines_of(keys, wanted);
    for (size_t i = 0; i < set.size(); ++i) {
      set[i]->is_baseline = keys[i].includes(wanted);
      const std::optional<size_t> base = bases[i];
      if (base && set[*base]->metric->is_like(*set[i]->metric)) {
        Comparison& change = comparisons_.emplace_back(compare(*set[*base], *set[i]));
        change.is_one_of_several = baselines > 1 && !keys[i].with(wanted).includes(keys[*base]);
        set[i]->change = &change;
      }
    }
  }
}

Comparison Analysis::compare(const Sample& baseline, const Sample& variant) const {
  const GroupResult& group = *variant.cell->group;
  Comparison result = compare_within(group, baseline, variant, comparison_count());
  result.by = &compared_keys(*variant.cell->definition);
  return result;
}

Comparison Analysis::between(const Sample& reference, const Sample& other) const {
  constexpr size_t most_variants_in_all_pairs = 64;
  const GroupResult* group = other.cell->group;
  if (other.change != nullptr && other.change->baseline == &reference) return *other.change;
  if (group->has_baseline && group == reference.cell->group && group->cells.size() <= most_variants_in_all_pairs) {
    const auto [all_pairs, is_new] = without_baselines_.try_emplace(group, GroupResult{group->cells});
    if (is_new) hold_contest(all_pairs->second, {});
    group = &all_pairs->second;
  }
  return compare_within(*group, reference, other, comparison_count());
}

Comparison compare_as_logged(const Sample& baseline, const Sample& variant) {
  Comparison result{&baseline, &variant};
  const double from = baseline.value.value_or(0);
  const double to = variant.value.value_or(0);
  Judgement& judgement = result.judgement;
  judgement.difference = to - from;
  if (from > 0 && to > 0) judgement.ratio = to / from;
  if (differ_clearly(baseline, variant)) {
    judgement.verdict = result.worsening() > 0 ? Verdict::worse : Verdict::better;
  } else if (to == from || relative_gap(from, to).value_or(HUGE_VAL) <= variant.threshold() + 1e-12) {
    judgement.verdict = Verdict::same;
  }
  judgement.regression_ruled_out = judgement.verdict == Verdict::same || result.worsening() < 0;
  return result;
}

ComparisonCount count_comparisons(const Results& group) {
  std::vector<Keys> variants;
  std::unordered_map<std::string, size_t> places;
  for (const StoredCell& cell : group.cells) {
    places[cell.keys.identity()] = variants.size();
    variants.push_back(cell.keys);
  }
  std::vector<std::vector<const Run*>> runs(variants.size());
  for (const Run& run : group.runs) runs[places.at(run.cell.identity())].push_back(&run);
  const BenchmarkInfo& benchmark = group.definition(group.cells.front().benchmark);
  return count_in(hold_contest(std::move(variants), runs, benchmark.metrics, benchmark.baseline), benchmark);
}

ComparisonCount count_comparisons(const Store& store) {
  ComparisonCount count;
  store.for_each_group([&](const Results& group) { count += count_comparisons(group); });
  return count;
}

}  // namespace furlong
