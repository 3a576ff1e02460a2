#include "analysis/gate.hpp"

#include <set>

#include "analysis/warnings.hpp"
#include "base/unicode.hpp"

namespace furlong {
namespace {

bool is_judged(const Sample& sample, const Selection& selection) {
  return sample.metric->judged && sample.value && (selection.empty() || selection.keeps(sample.keys()));
}

/// A curve's points are not judged themselves, but its peak or sum means nothing without all of them.
bool is_needed(const Sample& sample, const CellResult& variant, const Selection& selection) {
  const Keys keys = sample.keys().with(variant.keys());
  if (sample.metric->judged) return selection.keeps(keys);
  return std::ranges::any_of(sample.cell->definition->metrics.declared(), [&](const Metric& metric) {
    return same_name(metric.of, sample.metric->name) && sample.cell->definition->metrics.describe(metric.name).judged &&
           selection.keeps(keys.with({{metric_key, metric.name}}));
  });
}

/// What the baseline gave and the variant did not; empty if nothing.
std::string missing_result(const CellResult& variant, const CellResult& baseline, const Selection& selection) {
  if (variant.runs.empty()) return "it has not run";
  std::map<std::string, size_t> given;
  for (const Sample* sample : variant.samples) {
    given[sample->metric->name + '\0' + sample->output_keys.identity()] = sample->values.size();
  }
  for (const Sample* sample : baseline.samples) {
    if (!sample->value || !is_needed(*sample, variant, selection)) continue;
    const std::string label = cell_label(sample->metric->name, sample->output_keys);
    const size_t values = given[sample->metric->name + '\0' + sample->output_keys.identity()];
    if (values == 0) {
      const auto stranger = std::ranges::find_if(variant.samples, [&](const Sample* own) {
        return own->metric->name == sample->metric->name &&
               std::ranges::count(baseline.samples, own->output_keys, &Sample::output_keys) == 0;
      });
      return fmt::format("it has no {}, which the baseline has{}", label,
                         stranger == variant.samples.end()
                             ? ""
                             : fmt::format("; if its {} is the same test, let the reader 'ignore' that key",
                                           (*stranger)->output_keys.text()));
    }
    if (values < variant.shown.size() && sample->values.size() == baseline.shown.size()) {
      return fmt::format("only {} of its {} have {}, which all of the baseline's have", values,
                         counted(variant.shown.size(), "run"), label);
    }
  }
  return {};
}

std::optional<GateFailure> failure_of(const CellResult& variant, const CellResult& baseline,
                                      const Selection& selection) {
  const bool baseline_is_whole =
      std::ranges::any_of(baseline.runs, [](const Run* run) { return run->status == status::ok; });
  for (const Run* run : variant.failures) {
    if (baseline_is_whole || !run->usable()) return GateFailure{&variant, run->status, run->evidence};
  }
  std::string missing = missing_result(variant, baseline, selection);
  return missing.empty() ? std::nullopt : std::optional(GateFailure{&variant, "missing", std::move(missing)});
}

std::string label_of(const CellResult& cell) { return cell_label(cell.stored->benchmark, cell.stored->keys); }

/// Looks at each selected cell beside its baseline, and returns the cells that it looked at.
std::vector<const CellResult*> check_cells(Gate& gate, const Analysis& analysis, const Selection& selection) {
  std::map<std::string, std::vector<const CellResult*>> sets;
  for (const CellResult& cell : analysis.cells()) {
    if (analysis.baseline(*cell.definition).empty()) continue;
    sets[cell.keys().without(analysis.compared_keys(*cell.definition)).identity()].push_back(&cell);
  }
  std::vector<const CellResult*> seen;
  Strings broken_baselines;
  Strings without_baseline;
  std::string cause;
  for (const auto& [identity, cells] : sets) {
    const Keys& wanted = analysis.baseline(*cells.front()->definition);
    std::vector<Keys> keys;
    for (const CellResult* cell : cells) keys.push_back(cell->keys());
    bool not_run = false;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (keys[i].includes(wanted) || !selection.keeps_cell(cells[i]->stored->benchmark, cells[i]->stored->keys))
        continue;
      const std::optional<size_t> base = baseline_of(keys, i, wanted);
      if (!base) {
        if (!keys[i].only(wanted.names()).empty()) without_baseline.push_back(label_of(*cells[i]));
        continue;
      }
      const CellResult& baseline = *cells[*base];
      seen.insert(seen.end(), {cells[i], &baseline});
      if (baseline.runs.empty()) {
        not_run = true;
      } else if (baseline.shown.empty()) {
        add_once(broken_baselines, label_of(baseline));
        cause = split(baseline.runs.back()->evidence, '\n').front();
        ++gate.cells_not_judged;
      } else if (std::optional<GateFailure> failure = failure_of(*cells[i], baseline, selection)) {
        gate.failures.push_back(std::move(*failure));
      }
    }
    gate.groups_not_run += not_run ? 1 : 0;
  }
  if (!broken_baselines.empty()) {
    gate.warnings.push_back(
        fmt::format("The baseline failed in {}, so nothing there was judged ({}). 'furlong logs --failed' shows why.",
                    join_some(broken_baselines, 3), shorten(cause, 200)));
  }
  if (!without_baseline.empty()) {
    gate.cells_not_judged += without_baseline.size();
    gate.warnings.push_back(fmt::format("No baseline to judge {} against. Add one, or leave that out with --except.",
                                        join_some(without_baseline, 3)));
  }
  return seen;
}

std::string why_empty(const Analysis& analysis, const Gate& gate) {
  const std::vector<BenchmarkInfo>& benchmarks = analysis.results().benchmarks;
  if (std::ranges::all_of(benchmarks,
                          [&](const BenchmarkInfo& definition) { return analysis.baseline(definition).empty(); })) {
    const auto compared =
        std::ranges::find_if(benchmarks, [](const BenchmarkInfo& definition) { return !definition.compare.empty(); });
    return fmt::format(
        "there is nothing to judge, as the results have no baseline; name one with --baseline {}=NAME, or 'baseline' "
        "in the campaign",
        compared != benchmarks.end() ? compared->compare.front() : "KEY");
  }
  if (!gate.warnings.empty()) return "there is nothing to judge. " + gate.warnings.front();
  return "there is nothing to judge: no selected metric with a direction has values for both a baseline and a variant; "
         "set 'better' under 'metrics', or widen the selection";
}

std::optional<double> largest_possible_regression(const std::vector<const Comparison*>& comparisons) {
  double largest = 0;
  for (const Comparison* comparison : comparisons) {
    const Better better = comparison->variant->metric->better;
    const std::optional<double> ratio = worst_ratio(comparison->judgement, better);
    if (ratio) largest = std::max(largest, better == Better::higher ? 1 - *ratio : *ratio - 1);
    if (!ratio && (!comparison->paired || !comparison->judgement.regression_ruled_out)) return std::nullopt;
  }
  return largest;
}

}  // namespace

std::optional<double> worst_ratio(const Judgement& judgement, Better better) {
  return better == Better::higher ? judgement.low : judgement.high;
}

size_t Gate::count(Verdict verdict) const {
  return static_cast<size_t>(
      std::ranges::count(comparisons, verdict, [](const Comparison* c) { return c->judgement.verdict; }));
}

GateResult judge_gate(const Analysis& analysis, const Selection& selection, const GateOptions& options) {
  Gate gate;
  gate.comparison_count = analysis.comparison_count();
  gate.coverage.gaps = options.gaps;
  for (const Gap& gap : options.gaps) gate.warnings.push_back(gap.message);
  gate.notes = analysis.results().notes();
  const std::vector<const CellResult*> cells = check_cells(gate, analysis, selection);
  // Numbers that were kept apart meet no baseline, so a regression among them would pass.
  if (const Strings caveats = reading_warnings(cells); !caveats.empty()) {
    return NothingToJudge{join(caveats, "\n")};
  }
  size_t unpaired = 0;
  size_t short_of_rounds = 0;
  for (const Comparison* each : worst_first(analysis, selection)) {
    const Comparison& comparison = *each;
    unpaired += comparison.paired ? 0 : 1;
    if (!comparison.paired && !options.unpaired) continue;
    gate.comparisons.push_back(&comparison);
    const Judgement& judgement = comparison.judgement;
    const bool lacks_rounds = comparison.paired && has_too_few_rounds(judgement, gate.comparison_count);
    short_of_rounds += lacks_rounds ? 1 : 0;
    if (lacks_rounds || (options.strict && judgement.verdict != Verdict::worse && !judgement.regression_ruled_out)) {
      gate.undecided.push_back(&comparison);
    }
    if (std::string warning = mean_warning(comparison_label(comparison), judgement); !warning.empty()) {
      gate.warnings.push_back(std::move(warning));
    }
  }

  gate.largest_possible_regression = largest_possible_regression(gate.comparisons);

  if (!gate.failures.empty() || gate.count(Verdict::worse) > 0) {
    gate.outcome = Gate::Outcome::failed;
  } else if (unpaired > 0 && !options.unpaired) {
    return NothingToJudge{fmt::format(
        "{} not paired (imported logs, single rounds, or runs made at different times), and without pairing drift "
        "looks like change; measure with 'rounds: auto', or accept that with --unpaired",
        counted(unpaired, "comparison") + (unpaired == 1 ? " is" : " are"))};
  } else if (gate.comparisons.empty()) {
    return NothingToJudge{why_empty(analysis, gate)};
  } else if (!gate.undecided.empty() || gate.groups_not_run > 0 || (options.strict && gate.cells_not_judged > 0) ||
             std::ranges::any_of(options.gaps, [&](const Gap& gap) { return gap.blocks(options.strict); })) {
    gate.outcome = Gate::Outcome::undecided;
  }

  if (short_of_rounds > 0) gate.warnings.push_back(few_rounds_warning(short_of_rounds, gate.comparison_count));
  if (gate.groups_not_run > 0) {
    gate.warnings.push_back(fmt::format("No run yet for {}. Finish the campaign, or select what has run with --only.",
                                        counted(gate.groups_not_run, "group")));
  }
  if (unpaired > 0) {
    const std::string count = counted(unpaired, "comparison");
    if (options.unpaired) {
      gate.warnings.push_back(
          fmt::format("Not paired: {}, judged by the threshold and the spreads alone. On a noisy machine this "
                      "flags unchanged code more often than not; prefer 'rounds: auto'.",
                      count));
    } else {
      gate.warnings.push_back(
          fmt::format("Not paired, and so not judged: {}. Measure with 'rounds: auto', or pass --unpaired.", count));
    }
  }
  if (std::string warning = baseline_warning(gate.comparisons); !warning.empty()) {
    gate.warnings.push_back(std::move(warning));
  }

  for (std::string& warning : machine_warnings(analysis.results(), cells)) gate.warnings.push_back(std::move(warning));
  return gate;
}

std::vector<const Comparison*> worst_first(const Analysis& analysis, const Selection& selection) {
  std::vector<const Comparison*> comparisons;
  for (const Comparison& comparison : analysis.comparisons()) {
    if (is_judged(*comparison.variant, selection)) comparisons.push_back(&comparison);
  }
  std::ranges::stable_sort(comparisons, {}, [](const Comparison* comparison) {
    const Verdict verdict = comparison->judgement.verdict;
    const int rank = verdict == Verdict::worse ? 0 : static_cast<int>(verdict) + 1;  // then inconclusive, same, better
    return std::pair(rank, -comparison->worsening());
  });
  return comparisons;
}

}  // namespace furlong
