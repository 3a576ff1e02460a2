#include "gate/gate.hpp"

#include "gate/checks.hpp"
#include "gate/warnings.hpp"
#include "provenance/inputs.hpp"

namespace furlong {
namespace {

bool is_judged(const Sample& sample, const Selection& selection) {
  return sample.metric->judged && sample.value && (selection.empty() || selection.keeps(sample.description()));
}

Remark unpaired_gap(const std::vector<const Comparison*>& comparisons) {
  const Strings about = mapped(comparisons, [](const Comparison* comparison) { return comparison_label(*comparison); });
  return {Remark::Kind::unpaired,
          fmt::format("Not paired, and so not judged: {}. Measure with 'rounds: auto', or pass --unpaired.",
                      counted(about.size(), "comparison")),
          about};
}

bool tells_why_nothing_was_judged(const Remark& gap) {
  using enum Remark::Kind;
  return gap.kind == baseline_failed || gap.kind == nothing_judged || gap.kind == new_cells || gap.kind == same_code ||
         gap.kind == shared_code || gap.kind == leftover;
}

std::string why_empty(const Analysis& analysis) {
  if (std::ranges::all_of(analysis.cells(), [](const CellSummary& cell) { return cell.runs.empty(); })) {
    return "there is nothing to judge, as there is no current run; 'furlong run' or 'furlong diff' makes them, given "
           "enough --budget, which builds use too";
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
  return "there is nothing to judge: no selected metric with a direction has values for both a baseline and a variant; "
         "set 'better' under 'metrics', or widen the selection";
}

/// As a fraction, the regression that a comparison does not rule out; absent if there is no bound.
std::optional<double> possible_regression(const Comparison& comparison) {
  const Better better = comparison.variant->metric->better;
  const std::optional<double> ratio = worst_ratio(comparison.judgement, better);
  const std::optional<StallCounts>& stalls = comparison.judgement.stalls;
  if (comparison.judgement.has_open_stalls || (stalls && stalls->variant > stalls->baseline))
    return std::nullopt;  // the interval is of the typical round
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
    if (judgement.verdict == Verdict::same &&
        (judgement.basis == Basis::betting || judgement.basis == Basis::by_cpu_time)) {
      rounds_of_same = std::min(judgement.rounds, rounds_of_same.value_or(judgement.rounds));
    }
    if (comparison->paired && judgement.verdict == Verdict::inconclusive && advice.empty())
      advice = measure_advice(*comparison->variant);
    if (judgement.count_varies)
      gate.remarks.push_back(
          {Remark::Kind::origin,
           "The program does not repeat its count of instructions, so the count is judged as a noisy metric."});
  }
  if (!advice.empty()) gate.remarks.push_back({Remark::Kind::advice, "Not everything is decided." + advice});
  if (rounds_of_same && gate.count(Verdict::worse) == 0) {
    gate.remarks.push_back(
        {Remark::Kind::legend,
         fmt::format("After {}, 'same' could have missed a stall in up to {:.0f}% of runs.",
                     counted(*rounds_of_same, "round"), 100 * share_of_missed_stalls(*rounds_of_same))});
  }
}

/// Judges the selected comparisons, and returns those that were not paired. Of the `unsound` only a regression counts.
std::vector<const Comparison*> judge_comparisons(Gate& gate, const Analysis& analysis, const Selection& selection,
                                                 const GateOptions& options, const Cells& unsound,
                                                 AcceptedChanges& accepted) {
  std::vector<const Comparison*> unpaired;
  size_t short_of_rounds = 0;
  for (const Comparison* comparison : worst_first(analysis, selection)) {
    if (!comparison->paired) unpaired.push_back(comparison);
    if (!comparison->paired && !options.unpaired) continue;
    if (comparison->judgement.verdict != Verdict::worse && contains(unsound, comparison->variant->cell)) continue;
    gate.comparisons.push_back(comparison);
    const Judgement& judgement = comparison->judgement;
    const bool lacks_rounds = comparison->paired && has_too_few_rounds(judgement, gate.comparison_count);
    short_of_rounds += lacks_rounds ? 1 : 0;
    const bool is_open = judgement.may_be_much_worse ||
                         (options.strict && judgement.verdict != Verdict::worse && !judgement.regression_ruled_out);
    const AcceptRule* rule = (is_open && !judgement.has_open_stalls) || judgement.verdict == Verdict::worse
                                 ? accepted.for_regression(*comparison)
                                 : nullptr;
    if (rule != nullptr) gate.accepted[comparison] = rule;
    if (lacks_rounds || (is_open && rule == nullptr)) gate.undecided.push_back(comparison);
    if (judgement.mean_ratio) gate.remarks.push_back(stalls_remark(comparison_name(*comparison), judgement));
  }
  gate.remarks += few_rounds_remark(short_of_rounds, gate.comparison_count);
  if (!options.unpaired || unpaired.empty()) return unpaired;
  gate.remarks.push_back(
      {Remark::Kind::judged_unpaired,
       fmt::format("Not paired: {}, judged by the threshold and the spreads alone. On a noisy machine this "
                   "flags unchanged code more often than not; prefer 'rounds: auto'.",
                   counted(unpaired.size(), "comparison"))});
  return {};
}

Remarks changes_of_output(Gate& gate, const Cells& cells) {
  const Cells changed =
      filtered(cells, [](const CellSummary* cell) { return !cell->details().change_of_output.empty(); });
  if (changed.empty()) return {};
  gate.change_of_output = changed.front()->details().change_of_output;
  const Strings names = mapped(changed, [](const CellSummary* cell) { return cell->name_without(); });
  return {{Remark::Kind::output_changed,
           fmt::format(
               "The output of {} is not that of its baseline, which prints the same each time. To fail on that, set "
               "'same-output: true'.",
               join_some(names, 3)),
           mapped(changed, &CellSummary::label)}};
}

void add_failures(Gate& gate, const Cells& cells, const LimitFindings& limits, const Selection& selection,
                  AcceptedChanges& accepted) {
  std::set<const CellSummary*> failed;
  for (const CellSummary* cell : cells) {
    if (cell->baseline == nullptr) continue;
    std::optional<GateFailure> failure = failure_of(*cell, *cell->baseline, selection, accepted);
    if (failure && failed.insert(cell).second) gate.failures.push_back(std::move(*failure));
  }
  std::ranges::copy_if(limits.failures, std::back_inserter(gate.failures), [&](const GateFailure& failure) {
    return failure.status == beyond_limit || !failed.contains(failure.cell);
  });
}

std::vector<const Sample*> judged_samples(const Cells& cells) {
  std::vector<const Sample*> samples;
  for (const CellSummary* cell : cells) {
    for (const Sample& sample : cell->samples) {
      if (sample.value && sample.metric->judged) samples.push_back(&sample);
    }
  }
  return samples;
}

}  // namespace

size_t Gate::count(Verdict verdict) const {
  return static_cast<size_t>(
      std::ranges::count(comparisons, verdict, [](const Comparison* c) { return c->judgement.verdict; }));
}

std::vector<const Comparison*> Gate::changes() const {
  const auto with_verdict = [&](Verdict verdict) {
    return filtered(comparisons, [&](const Comparison* each) { return each->judgement.verdict == verdict; });
  };
  std::vector<const Comparison*> changes = with_verdict(Verdict::worse);
  const std::vector<const Comparison*> gains = with_verdict(Verdict::better);
  changes.insert(changes.end(), gains.rbegin(), gains.rend());
  return changes;
}

bool Gate::has_little_evidence() const {
  size_t open = 0;
  for (const Comparison* comparison : comparisons) {
    if (accepted.contains(comparison)) continue;
    if (possible_regression(*comparison).value_or(HUGE_VAL) > large_regression(comparison->variant->threshold()))
      return true;
    open += comparison->judgement.regression_ruled_out ? 0 : 1;
  }
  return 2 * open > comparisons.size();
}

bool Gate::ran_same_bytes() const {
  const auto is_alike = [](const Comparison* each) { return each->judgement.basis == Basis::same_bytes; };
  return !comparisons.empty() && std::ranges::all_of(comparisons, is_alike);
}

Remarks Gate::gaps() const { return filtered(remarks, &Remark::is_gap); }

std::string Gate::what_checkouts_lack() const {
  const auto found = std::ranges::find(remarks, Remark::Kind::lacking, &Remark::kind);
  return found == remarks.end() ? "" : found->text;
}

std::string Gate::objection() const {
  const auto voids = [](const Remark& remark) { return remark.severity() == Severity::voids; };
  return join(mapped(filtered(remarks, voids), &Remark::text), "\n");
}

Gate judge_gate(const Store& store, const Analysis& analysis, const Selection& selection, const GateOptions& options) {
  Gate gate;
  gate.strict = options.strict;
  gate.comparison_count = analysis.comparison_count();
  const LimitFindings limits = check_limits(analysis, selection);
  gate.has_limits = !limits.cells.empty();
  gate.limits_kept = limits.kept;
  Cells cells = compared_cells(analysis, selection);
  std::ranges::copy_if(limits.cells, std::back_inserter(cells),
                       [](const CellSummary* cell) { return cell->baseline == nullptr; });

  // Numbers that were kept apart meet no baseline, so a regression among them would pass.
  gate.remarks = remarks_on_units(cells);
  gate.refusal = gate.objection();
  if (!gate.refusal.empty()) {
    gate.status = exit_status_of({.has_no_answer = true});
    return gate;
  }

  AcceptedChanges accepted;
  gate.remarks = remarks_on_origin(analysis);
  add_failures(gate, cells, limits, selection, accepted);
  const std::vector<std::pair<Differences, Cells>> campaigns = by_campaign_of_revisions(store, cells);
  Remarks gaps;
  Cells passed_over;
  for (const auto& [differences, own] : campaigns) {
    const CodeGaps found = code_gaps(store, differences, own);
    gaps += found.remarks;
    append(passed_over, found.variants);
  }
  const std::vector<const Comparison*> unpaired =
      judge_comparisons(gate, analysis, selection, options, passed_over, accepted);
  for (const Comparison* comparison : unpaired) passed_over.push_back(comparison->variant->cell);
  gate.largest_possible_regression = largest_possible_regression(gate);
  add_notes_on_evidence(gate);
  gate.remarks += remarks_on_output(cells);
  gate.remarks += lacking_in_checkouts(store, analysis);
  // Paired verdicts hold on any machine.
  const auto is_settled = [](const Comparison* each) {
    return each->paired && each->judgement.verdict != Verdict::inconclusive;
  };
  if (gate.has_limits || !std::ranges::all_of(gate.comparisons, is_settled))
    gate.remarks += remarks_on_machines(analysis.results(), cells);

  gate.remarks += remarks_on_heat(judged_samples(cells), {});

  for (const auto& [differences, own] : campaigns) gaps += benchmark_gaps(gate, differences, own);
  gaps += cover_cells(gate, analysis, selection, limits.cells, passed_over);
  gaps += unjudged_metric_gaps(analysis, selection, options.also_judged);
  gaps += out_of_date_gap(store, analysis, selection, options.just_measured);
  for (const Remark& guess : remark_on_baselines(gate.comparisons))
    gaps.push_back({Remark::Kind::no_baseline, guess.text});
  if (!unpaired.empty()) gaps.push_back(unpaired_gap(unpaired));
  gaps += changes_of_output(gate, cells);
  gaps += throttled_gap(gate.comparisons);
  gaps += limits.unsettled;
  gaps += accepted.gaps(analysis.results());
  std::ranges::stable_sort(gaps, {}, &Remark::kind);
  gate.remarks += gaps;

  gate.status =
      exit_status_of({.has_failure = !gate.failures.empty() ||
                                     std::ranges::any_of(gate.comparisons, std::bind_front(&Gate::fails_for, &gate)),
                      .has_no_answer = !unpaired.empty() || (gate.comparisons.empty() && !gate.has_limits &&
                                                             !std::ranges::any_of(gaps, tells_why_nothing_was_judged)),
                      .is_open = !gate.undecided.empty(),
                      .remarks = gate.remarks});
  if (gate.status != ExitStatus::unable) return gate;
  gate.refusal =
      unpaired.empty()
          ? why_empty(analysis)
          : fmt::format(
                "{} not paired (imported logs, single rounds, or runs made at different times), and without pairing "
                "drift looks like change; measure with 'rounds: auto', or accept that with --unpaired",
                counted(unpaired.size(), "comparison") + (unpaired.size() == 1 ? " is" : " are"));
  return gate;
}

Gate gate_of_same_tree(const std::string& sides) {
  Gate gate;
  gate.same_tree = true;
  gate.remarks = {{Remark::Kind::origin, sides}};
  return gate;
}

std::vector<const Comparison*> worst_first(const Analysis& analysis, const Selection& selection) {
  std::vector<const Comparison*> comparisons =
      filtered(analysis.comparisons(), [&](const Comparison* each) { return is_judged(*each->variant, selection); });
  std::ranges::stable_sort(comparisons, {}, [](const Comparison* comparison) {
    const Verdict verdict = comparison->judgement.verdict;
    const int rank = verdict == Verdict::worse ? 0 : static_cast<int>(verdict) + 1;  // then inconclusive, same, better
    return std::pair(rank, -comparison->worsening());
  });
  return comparisons;
}

}  // namespace furlong
