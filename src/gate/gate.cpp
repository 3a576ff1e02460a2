#include "gate/gate.hpp"

#include <set>

#include "base/unicode.hpp"
#include "gate/accepted_changes.hpp"
#include "gate/advice.hpp"
#include "gate/gaps.hpp"
#include "gate/limits.hpp"
#include "gate/warnings.hpp"

namespace furlong {
namespace {

bool is_judged(const Sample& sample, const Selection& selection) {
  return sample.metric->judged && sample.value && (selection.empty() || selection.keeps(sample.description()));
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
std::string missing_result(const CellResult& variant, const CellResult& baseline, const Selection& selection,
                           AcceptedChanges& accepted) {
  if (variant.runs.empty()) return "it has not run";
  std::map<std::string, size_t> given;
  for (const Sample* sample : variant.samples) {
    given[sample->metric->name + '\0' + sample->output_keys.identity()] = sample->values.size();
  }
  for (const Sample* sample : baseline.samples) {
    if (!sample->value || !is_needed(*sample, variant, selection)) continue;
    const std::string label = cell_label(sample->metric->name, sample->output_keys);
    const size_t values = given[sample->metric->name + '\0' + sample->output_keys.identity()];
    if (values == 0 && accepted.allows_missing(variant, *sample)) continue;
    if (values == 0) {
      const auto stranger = std::ranges::find_if(variant.samples, [&](const Sample* own) {
        return own->metric->name == sample->metric->name &&
               std::ranges::count(baseline.samples, own->output_keys, &Sample::output_keys) == 0;
      });
      return fmt::format(
          "it has no {}, which the baseline has{}", label,
          stranger == variant.samples.end()
              ? ""
              : fmt::format("; if its {} is that test under a new name, list the old name under 'accept'",
                            (*stranger)->output_keys.text()));
    }
    if (values < variant.shown.size() && sample->values.size() == baseline.shown.size()) {
      return fmt::format("only {} of its {} have {}, which all of the baseline's have", values,
                         counted(variant.shown.size(), "run"), label);
    }
  }
  return {};
}

std::optional<GateFailure> failure_of(const CellResult& variant, const CellResult& baseline, const Selection& selection,
                                      AcceptedChanges& accepted) {
  const bool baseline_is_whole =
      std::ranges::any_of(baseline.runs, [](const Run* run) { return run->status == status::ok; });
  for (const Run* run : variant.failures) {
    if (baseline_is_whole || !run->usable()) return GateFailure{&variant, run->status, run->evidence};
  }
  std::string missing = missing_result(variant, baseline, selection, accepted);
  return missing.empty() ? std::nullopt : std::optional(GateFailure{&variant, "missing", std::move(missing)});
}

/// What a look at each selected cell beside its baseline found.
struct CellFindings {
  Cells seen;  ///< With their baselines.
  std::vector<GateFailure> failures;
  Strings groups_not_run;
  Strings broken_baselines;
  std::string cause;                      ///< Of the last broken baseline.
  std::set<const CellResult*> limited;    ///< Judged by a limit.
  std::set<const CellResult*> explained;  ///< Variants that one of these keeps from being judged.
};

CellFindings check_cells(const Analysis& analysis, const Selection& selection, AcceptedChanges& accepted) {
  std::map<std::string, std::vector<const CellResult*>> sets;
  for (const CellResult& cell : analysis.cells()) {
    if (analysis.baseline(*cell.definition).empty()) continue;
    sets[cell.keys().without(analysis.compared_keys(*cell.definition)).identity()].push_back(&cell);
  }
  CellFindings found;
  for (const auto& [identity, cells] : sets) {
    const Keys& wanted = analysis.baseline(*cells.front()->definition);
    std::vector<Keys> keys;
    for (const CellResult* cell : cells) keys.push_back(cell->keys());
    const std::vector<std::optional<size_t>> bases = baselines_of(keys, wanted);
    bool not_run = false;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (keys[i].includes(wanted) || !selection.keeps_cell(cells[i]->stored->benchmark, cells[i]->stored->keys))
        continue;
      const std::optional<size_t> base = bases[i];
      if (!base) continue;
      const CellResult& baseline = *cells[*base];
      found.seen.insert(found.seen.end(), {cells[i], &baseline});
      if (baseline.shown.empty()) found.explained.insert(cells[i]);
      if (baseline.runs.empty()) {
        not_run = true;
      } else if (baseline.shown.empty()) {
        add_once(found.broken_baselines, baseline.label());
        found.cause = split(baseline.runs.back()->evidence, '\n').front();
      } else if (std::optional<GateFailure> failure = failure_of(*cells[i], baseline, selection, accepted)) {
        found.failures.push_back(std::move(*failure));
      }
    }
    const CellResult& first = *cells.front();
    if (not_run) {
      found.groups_not_run.push_back(
          cell_label(first.stored->benchmark, first.stored->keys.without(analysis.compared_keys(*first.definition))));
    }
  }
  return found;
}

/// The gaps where a variant's baseline is there, and gives nothing to compare with.
void add_gaps_of_baselines(std::vector<Gap>& gaps, const CellFindings& found) {
  if (!found.groups_not_run.empty()) {
    gaps.push_back({Gap::Kind::not_run, found.groups_not_run,
                    fmt::format("No run yet for {}. Finish the campaign, or select what has run with --only.",
                                counted(found.groups_not_run.size(), "group"))});
  }
  if (!found.broken_baselines.empty()) {
    gaps.push_back(
        {Gap::Kind::baseline_failed, found.broken_baselines,
         fmt::format("The baseline failed in {}, so nothing there was judged ({}). 'furlong logs --failed' shows why.",
                     join_some(found.broken_baselines, 3), shorten(redacted(found.cause), 200))});
  }
}

void add_limits(Gate& gate, const LimitFindings& limits, CellFindings& found) {
  gate.has_limits = !limits.cells.empty();
  gate.limits_kept = limits.kept;
  for (const GateFailure& failure : limits.failures) {
    if (failure.status == beyond_limit || std::ranges::count(found.failures, failure.cell, &GateFailure::cell) == 0)
      gate.failures.push_back(failure);
  }
  found.limited = limits.cells;
  const std::set<const CellResult*> seen(found.seen.begin(), found.seen.end());
  std::ranges::copy_if(limits.cells, std::back_inserter(found.seen),
                       [&](const CellResult* cell) { return !seen.contains(cell); });
}

/// Why a selected variant got no verdict; absent if the campaign asks for none.
std::optional<Gap::Kind> why_unjudged(const CellResult& cell, const Selection& selection) {
  bool is_compared = false;
  bool wants_verdict = cell.samples.empty();
  for (const Sample* sample : cell.samples) {
    is_compared |= sample->change != nullptr;
    if (!selection.keeps(sample->description())) continue;
    wants_verdict |= sample->metric->judged || cell.definition->metrics.lacks_direction(*sample->metric);
  }
  if (!wants_verdict) return std::nullopt;
  return is_compared ? Gap::Kind::nothing_judged : Gap::Kind::no_baseline;
}

/// Every variant is judged, or left out by the selection, or in a gap.
Coverage coverage_of(const Gate& gate, const Analysis& analysis, const Selection& selection,
                     const CellFindings& found) {
  std::set<const CellResult*> judged = found.limited;
  for (const Comparison* comparison : gate.comparisons) judged.insert(comparison->variant->cell);
  for (const GateFailure& failure : gate.failures) judged.insert(failure.cell);
  Coverage coverage{.judged = judged.size(), .gaps = {}};
  const std::set<const CellResult*> seen(found.seen.begin(), found.seen.end());
  Cells involved;
  Cells variants;
  Cells with_verdicts;
  std::map<Gap::Kind, Cells> unjudged;
  for (const CellResult& cell : analysis.cells()) {
    const bool selected = is_selected(cell, selection);
    if (selected || seen.contains(&cell)) involved.push_back(&cell);
    if (is_baseline_cell(analysis, cell)) continue;
    ++coverage.variants;
    if (!selected) continue;
    variants.push_back(&cell);
    if (judged.contains(&cell)) {
      if (!analysis.baseline(*cell.definition).empty()) with_verdicts.push_back(&cell);
    } else if (const auto kind = why_unjudged(cell, selection); kind && !found.explained.contains(&cell)) {
      unjudged[*kind].push_back(&cell);
    }
  }

  std::vector<Gap>& gaps = coverage.gaps;
  gaps = unjudged_changes(variants, selection);
  add_gaps_of_baselines(gaps, found);
  for (const auto& [kind, cells] : unjudged) {
    Strings about;
    std::ranges::transform(cells, std::back_inserter(about), &CellResult::label);
    const std::string names = join_some(about, 3);
    gaps.push_back(
        {kind, about,
         kind == Gap::Kind::no_baseline
             ? fmt::format("No baseline to judge {} against. Add a baseline, or leave those cells out with --except.",
                           names)
             : fmt::format("Nothing was judged in {}, as no metric with a direction has values on both sides. Set "
                           "'better' under 'metrics' and run again, or leave those cells out with --except.",
                           names)});
  }
  for (const std::optional<Gap>& gap :
       {direction_gap(variants, selection), new_rows_gap(with_verdicts, selection), retries_gap(involved),
        kept_gap(involved), imports_gap(involved), excluded_gap(analysis, selection)}) {
    if (gap) gaps.push_back(*gap);
  }
  return coverage;
}

Gap unpaired_gap(const std::vector<const Comparison*>& comparisons) {
  Strings about;
  for (const Comparison* comparison : comparisons) about.push_back(comparison_label(*comparison));
  return {Gap::Kind::unpaired, about,
          fmt::format("Not paired, and so not judged: {}. Measure with 'rounds: auto', or pass --unpaired.",
                      counted(about.size(), "comparison"))};
}

std::string why_empty(const Analysis& analysis, const Gate& gate) {
  if (analysis.results().runs.empty()) {
    return "there is nothing to judge, as there is no current run; 'furlong run' or 'furlong diff' makes them, given "
           "enough --budget";
  }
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
  for (const Gap& gap : gate.coverage.gaps) {
    if (gap.kind == Gap::Kind::baseline_failed || gap.kind == Gap::Kind::no_baseline) {
      return "there is nothing to judge. " + gap.message;
    }
  }
  return "there is nothing to judge: no selected metric with a direction has values for both a baseline and a variant; "
         "set 'better' under 'metrics', or widen the selection";
}

/// As a fraction, the regression that a comparison does not rule out; absent if there is no bound.
std::optional<double> possible_regression(const Comparison& comparison) {
  const Better better = comparison.variant->metric->better;
  const std::optional<double> ratio = worst_ratio(comparison.judgement, better);
  const std::optional<StallCounts>& stalls = comparison.judgement.stalls;
  if (stalls && stalls->variant > stalls->baseline) return std::nullopt;  // the interval is of the typical round
  if (ratio) return better == Better::higher ? 1 - *ratio : *ratio - 1;
  return comparison.paired && comparison.judgement.regression_ruled_out ? std::optional(0.0) : std::nullopt;
}

std::optional<double> largest_possible_regression(const Gate& gate) {
  double largest = 0;
  for (const Comparison* comparison : gate.comparisons) {
    if (gate.accepted.contains(comparison)) continue;
    const std::optional<double> possible = possible_regression(*comparison);
    if (!possible) return std::nullopt;
    largest = std::max(largest, *possible);
  }
  return largest;
}

void add_notes_on_evidence(Gate& gate) {
  std::optional<size_t> rounds_of_same;
  std::string advice;
  for (const Comparison* comparison : gate.comparisons) {
    const Judgement& judgement = comparison->judgement;
    if (judgement.verdict == Verdict::same && judgement.basis == Basis::betting) {
      rounds_of_same = std::min(judgement.rounds, rounds_of_same.value_or(judgement.rounds));
    }
    if (comparison->paired && judgement.verdict == Verdict::inconclusive && advice.empty())
      advice = measure_advice(*comparison->variant);
    if (judgement.count_varies)
      add_once(gate.notes,
               "The program does not repeat its count of instructions, so the count is judged as a noisy metric.");
  }
  if (!advice.empty()) gate.notes.push_back("Not everything is decided." + advice);
  if (rounds_of_same && gate.count(Verdict::worse) == 0) {
    gate.notes.push_back(fmt::format("After {}, 'same' could have missed a stall in up to {:.0f}% of runs.",
                                     counted(*rounds_of_same, "round"), 100 * share_of_missed_stalls(*rounds_of_same)));
  }
}

}  // namespace

std::optional<double> worst_ratio(const Judgement& judgement, Better better) {
  return better == Better::higher ? judgement.low : judgement.high;
}

size_t Gate::count(Verdict verdict) const {
  return static_cast<size_t>(
      std::ranges::count(comparisons, verdict, [](const Comparison* c) { return c->judgement.verdict; }));
}

bool Gate::has_little_evidence() const {
  constexpr double large_regression = 0.1;
  size_t open = 0;
  for (const Comparison* comparison : comparisons) {
    if (accepted.contains(comparison)) continue;
    const std::optional<double> possible = possible_regression(*comparison);
    if (!possible || *possible > std::max(large_regression, 2 * comparison->variant->threshold())) return true;
    open += comparison->judgement.regression_ruled_out ? 0 : 1;
  }
  return 2 * open > comparisons.size();
}

GateResult judge_gate(const Analysis& analysis, const Selection& selection, const GateOptions& options) {
  Gate gate;
  gate.strict = options.strict;
  gate.comparison_count = analysis.comparison_count();
  gate.notes = analysis.results().notes();
  gate.explanations = options.explanations;
  AcceptedChanges accepted;
  CellFindings found = check_cells(analysis, selection, accepted);
  gate.failures = found.failures;
  const LimitFindings limits = check_limits(analysis, selection);
  add_limits(gate, limits, found);
  const Cells& cells = found.seen;
  // Numbers that were kept apart meet no baseline, so a regression among them would pass.
  if (const Strings caveats = reading_warnings(cells); !caveats.empty()) {
    return NothingToJudge{join(caveats, "\n")};
  }
  std::vector<const Comparison*> unpaired;
  size_t short_of_rounds = 0;
  for (const Comparison* each : worst_first(analysis, selection)) {
    const Comparison& comparison = *each;
    if (!comparison.paired) unpaired.push_back(&comparison);
    if (!comparison.paired && !options.unpaired) {
      found.explained.insert(comparison.variant->cell);
      continue;
    }
    gate.comparisons.push_back(&comparison);
    const Judgement& judgement = comparison.judgement;
    const bool lacks_rounds = comparison.paired && has_too_few_rounds(judgement, gate.comparison_count);
    short_of_rounds += lacks_rounds ? 1 : 0;
    const bool is_open = judgement.looks_much_worse ||
                         (options.strict && judgement.verdict != Verdict::worse && !judgement.regression_ruled_out);
    const AcceptRule* rule =
        is_open || judgement.verdict == Verdict::worse ? accepted.for_regression(comparison) : nullptr;
    if (rule != nullptr) gate.accepted[&comparison] = rule;
    if (lacks_rounds || (is_open && rule == nullptr)) gate.undecided.push_back(&comparison);
    if (std::string warning = mean_warning(comparison_label(comparison), judgement); !warning.empty()) {
      gate.warnings.push_back(std::move(warning));
    }
  }

  add_notes_on_evidence(gate);
  gate.largest_possible_regression = largest_possible_regression(gate);
  gate.coverage = coverage_of(gate, analysis, selection, found);
  std::vector<Gap>& gaps = gate.coverage.gaps;
  gaps.insert(gaps.end(), options.gaps.begin(), options.gaps.end());
  if (!unpaired.empty() && !options.unpaired) gaps.push_back(unpaired_gap(unpaired));
  if (limits.unsettled) gaps.push_back(*limits.unsettled);
  std::ranges::move(accepted.gaps(analysis.results()), std::back_inserter(gaps));
  std::ranges::stable_sort(gaps, {}, &Gap::kind);

  if (!gate.failures.empty() ||
      std::ranges::any_of(gate.comparisons, [&](const Comparison* each) { return gate.fails_for(each); })) {
    gate.outcome = Gate::Outcome::failed;
  } else if (!unpaired.empty() && !options.unpaired) {
    return NothingToJudge{fmt::format(
        "{} not paired (imported logs, single rounds, or runs made at different times), and without pairing drift "
        "looks like change; measure with 'rounds: auto', or accept that with --unpaired",
        counted(unpaired.size(), "comparison") + (unpaired.size() == 1 ? " is" : " are"))};
  } else if (gate.comparisons.empty() && !gate.has_limits) {
    return NothingToJudge{why_empty(analysis, gate)};
  } else if (!gate.undecided.empty() ||
             std::ranges::any_of(gaps, [&](const Gap& gap) { return gap.blocks(options.strict); })) {
    gate.outcome = Gate::Outcome::undecided;
  }

  if (short_of_rounds > 0) gate.warnings.push_back(few_rounds_warning(short_of_rounds, gate.comparison_count));
  if (!unpaired.empty() && options.unpaired) {
    gate.warnings.push_back(
        fmt::format("Not paired: {}, judged by the threshold and the spreads alone. On a noisy machine this "
                    "flags unchanged code more often than not; prefer 'rounds: auto'.",
                    counted(unpaired.size(), "comparison")));
  }
  if (std::string warning = baseline_warning(gate.comparisons); !warning.empty()) {
    gate.warnings.push_back(std::move(warning));
  }

  for (std::string& warning : output_warnings(cells)) gate.warnings.push_back(std::move(warning));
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
